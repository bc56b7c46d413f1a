package io.sluice.hbase;

import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.batch.Batch;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes as the engine does. */
final class Writes {
    private Writes() {}

    static Source connect(Map<String, TableMapping> mappings) {
        return new HBaseSourceFactory()
                .create(
                        "hbase",
                        HBaseSettings.of(Tables.HBASE.zookeeper(), mappings).allowingWrites());
    }

    static WriteRequest request(Source source, String table, WriteKind kind, List<String> names) {
        WriteTarget target = source.writeTarget(table);
        return new WriteRequest(
                target,
                kind,
                names.stream().map(name -> Scans.column(target.rows(), name)).toList());
    }

    static Batch batch(WriteRequest request, List<? extends List<?>> rows) {
        Stream<Column> identity = request.kind().choosesRows() ? request.target().identity().stream() : Stream.of();
        return Batch.ofRows(
                Stream.concat(identity, request.columns().stream())
                        .map(Column::type)
                        .toList(),
                rows);
    }

    static long write(Source source, String table, WriteKind kind, List<String> names, List<? extends List<?>> rows) {
        WriteRequest request = request(source, table, kind, names);
        try (Writing writing = source.startWriting(new TestContext())) {
            writing.write(request, batch(request, rows));
            writing.commit();
            return writing.rowsWritten();
        }
    }

    /** The identity of each row, as a statement that reads these columns gets it. */
    static List<Object> choose(Source source, String table, String... read) {
        WriteTarget target = source.writeTarget(table);
        String[] columns = Stream.concat(Stream.of(target.identity().get(0).name()), Stream.of(read))
                .toArray(String[]::new);
        return Scans.rows(target.rows(), columns).stream()
                .map(row -> row.get(0))
                .toList();
    }

    static long deleteAll(Source source, String table) {
        return write(
                source,
                table,
                WriteKind.DELETE,
                List.of(),
                choose(source, table).stream().map(List::of).toList());
    }
}
