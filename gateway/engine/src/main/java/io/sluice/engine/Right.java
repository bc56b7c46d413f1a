package io.sluice.engine;

import java.util.Locale;

/** What a user may do to a table besides reading it. */
public enum Right {
    INSERT,
    UPDATE,
    DELETE,
    DDL;

    /** As a grant spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
