package io.sluice.bench;

import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.LongFunction;

/**
 * One row of the report.
 *
 * @param sql the text for a run, by the run's number
 * @param isRight tests a run's answer against one that is worked out from the data's generator, with no SQL
 */
record Workload(
        String name,
        String title,
        DataSet data,
        Shape shape,
        LongFunction<String> sql,
        List<Answer.Cell> cells,
        BiPredicate<Long, Answer> isRight) {
    /** What dominates the work, which tells a peer what to tune and whether it can take part. */
    enum Shape {
        SMALL,
        FULL_SCAN,
        /** A full scan in SQL that only Sluice has. */
        OWN_DIALECT,
        EXPORT
    }
}
