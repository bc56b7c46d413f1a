package io.sluice.engine.session;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import io.sluice.engine.write.WriteRun;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Cuts a batch into runs of statements that write rows, each of which is one statement to the stores, and the others. */
final class BatchRuns {
    private static final int MAX_ENTRIES = 1_000_000;

    private BatchRuns() {}

    /** Throws, before anything has run, for an entry that is not SQL or has a result. */
    static List<List<BatchEntry>> of(List<BatchEntry> entries) {
        if (entries.size() > MAX_ENTRIES) {
            throw new SluiceException(ErrorCode.LIMIT_EXCEEDED, "A batch can have at most " + MAX_ENTRIES + " entries");
        }
        List<List<BatchEntry>> runs = new ArrayList<>();
        Set<String> writes = new HashSet<>();
        int start = 0;
        for (int index = 0; index < entries.size(); index++) {
            String sql = entries.get(index).sql();
            if (writes.contains(sql) || StatementParser.writesRows(sql)) {
                writes.add(sql);
                continue;
            }
            try {
                requireNoResult(StatementParser.parse(sql));
            } catch (SluiceException failure) {
                throw WriteRun.inEntry(index, failure);
            }
            runs.add(entries.subList(start, index));
            runs.add(entries.subList(index, index + 1));
            start = index + 1;
        }
        runs.add(entries.subList(start, entries.size()));
        runs.removeIf(List::isEmpty);
        return runs;
    }

    private static void requireNoResult(Statement statement) {
        if (!(statement instanceof Statement.Define
                || statement instanceof Statement.Set
                || statement instanceof Statement.Use
                || statement instanceof Statement.Kill)) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, "A statement with a result cannot be in a batch");
        }
    }

    /** What {@code system.queries} and the audit log show for a run. */
    static String text(List<BatchEntry> run) {
        // A statement can end in a comment.
        return run.stream().map(BatchEntry::sql).distinct().collect(Collectors.joining("\n;\n"));
    }
}
