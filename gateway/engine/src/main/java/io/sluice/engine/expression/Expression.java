package io.sluice.engine.expression;

import io.sluice.api.batch.Batch;
import io.sluice.engine.execution.Execution;
import org.jspecify.annotations.Nullable;

/** Part of a plan, and so shared by queries and threads. */
public interface Expression {
    Evaluator bind(Batch batch, Execution execution);

    /** The value of an expression that reads no column. */
    default @Nullable Object value(Execution execution) {
        return bind(Batch.EMPTY, execution).evaluate(0);
    }
}
