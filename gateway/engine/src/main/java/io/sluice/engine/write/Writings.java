package io.sluice.engine.write;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.Writing;
import io.sluice.engine.catalog.FoundTarget;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** The sources' writings in one run, and what became of their rows. */
final class Writings implements AutoCloseable {
    private final QueryContext context;
    private final ListMultimap<String, Writing> all =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();
    private final Map<String, Writing> open = new LinkedHashMap<>();

    Writings(QueryContext context) {
        this.context = context;
    }

    Writing of(FoundTarget found) {
        return open.computeIfAbsent(found.schema(), schema -> {
            Writing writing = found.source().startWriting(context);
            all.put(schema, writing);
            return writing;
        });
    }

    /** Closes a writing that has failed. The schema's next rows start another. */
    void abandon(FoundTarget found) {
        Objects.requireNonNull(open.remove(found.schema())).close();
    }

    void commitAtomic() {
        open.values().stream().filter(Writing::isAtomic).forEach(Writing::commit);
    }

    long rowsWritten() {
        return all.values().stream().mapToLong(Writing::rowsWritten).sum();
    }

    long rowsInDoubt() {
        return all.values().stream().mapToLong(Writing::rowsInDoubt).sum();
    }

    /** For the message of a failure. */
    String report() {
        StringJoiner report = new StringJoiner(". ").setEmptyValue("Nothing was written");
        all.asMap().forEach((schema, writings) -> {
            long written = writings.stream().mapToLong(Writing::rowsWritten).sum();
            long inDoubt = writings.stream().mapToLong(Writing::rowsInDoubt).sum();
            if (written > 0) {
                report.add(rows(written, "") + " written to " + schema + ", and not taken back");
            }
            if (inDoubt > 0) {
                report.add("It is not known whether " + rows(inDoubt, written > 0 ? " more" : "") + " written to "
                        + schema);
            }
        });
        return report.toString();
    }

    private static String rows(long count, String more) {
        return count + more + (count == 1 ? " row was" : " rows were");
    }

    @Override
    public void close() {
        open.values().forEach(Writing::close);
    }
}
