package io.sluice.engine.expression;

import org.jspecify.annotations.Nullable;

/** An expression over one batch, for one thread. Values are as {@link io.sluice.api.type.DataType} describes them. */
public interface Evaluator {
    @Nullable Object evaluate(int row);
}
