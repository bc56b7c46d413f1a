package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import io.sluice.formats.ScalarFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Tries a declared table on a sample of its topic. */
final class TableCheck {
    private static final Format TEXT =
            new ScalarFormat(Metadata.VALUE.columnName(), DataType.VARCHAR, ScalarFormat.Encoding.TEXT);

    private TableCheck() {}

    /** A sentence for the keys and one for the values, if any of them cannot be read. */
    static List<String> run(String table, Topic topic) {
        try {
            Samples samples = topic.ends(topic.cluster.snapshot(topic.name));
            // This makes room for what was written between the two samples.
            TopicTable first = topic.table();
            topic.learn(first.topicId, samples);
            Layout layout = Objects.requireNonNullElse(topic.lastTable(), first).layout;
            return Stream.concat(
                            misfits("keys", layout.key, samples.keys()),
                            misfits(
                                    "values",
                                    layout.value == OpaqueFormat.TEXT ? TEXT : layout.value,
                                    samples.values()))
                    .map(problem ->
                            "The table '%s' of topic '%s' cannot read %s.".formatted(table, topic.name, problem))
                    .toList();
        } catch (SluiceException e) {
            return List.of("In the table '" + table + "': " + e.getMessage() + ".");
        }
    }

    private static Stream<String> misfits(String part, Format format, List<byte[]> records) {
        List<Column> columns = format.columns();
        Decoder decoder = format.decoder(columns);
        VectorBuilder[] builders = columns.stream()
                .map(column -> VectorBuilder.of(column.type(), 1))
                .toArray(VectorBuilder[]::new);
        int count = 0;
        String reason = null;
        for (byte[] record : records) {
            Fault fault = decoder.decode(record, 0, record.length, builders);
            if (fault != null && count++ == 0) {
                reason = fault.reason();
            }
            Stream.of(builders).forEach(builder -> builder.truncate(0));
        }
        return reason == null
                ? Stream.empty()
                : Stream.of("%d of %d sampled %s. In the first, %s".formatted(count, records.size(), part, reason));
    }
}
