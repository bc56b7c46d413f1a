package io.sluice.engine.definition;

import io.sluice.engine.StatementKind;

/** A statement that defines or drops something, as it was typed. */
public interface Definition {
    StatementKind kind();
}
