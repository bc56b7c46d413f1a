package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.ScalarFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Turns records into the columns that a scan asks for, and shows the topic those that its columns do not fit. */
final class BatchDecoder {
    /** A NULL takes room too, so small records of a topic with many fields need shorter batches. */
    private static final int MAX_CELLS = 64 * Batch.TARGET_ROWS;

    /** Some columns that one decoder fills from the key or from the value. */
    private record Part(Decoder decoder, boolean ofKey, List<Integer> columns) {}

    private final TopicTable table;
    private final List<Column> columns;
    private final QueryContext context;
    private final List<Part> parts = new ArrayList<>();
    private final boolean wantsEveryField;

    BatchDecoder(TopicTable table, List<Column> columns, QueryContext context) {
        this.table = table;
        this.columns = columns;
        this.context = context;
        List<Column> fields = new ArrayList<>();
        List<Integer> fieldColumns = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            Column field = table.layout.fieldOf(column);
            Metadata part = table.layout.metadataOf(column.name());
            if (field != null) {
                fieldColumns.add(index);
                fields.add(field);
            } else if (part == Metadata.KEY) {
                parts.add(new Part(table.layout.key.decoder(List.of(column)), true, List.of(index)));
            } else if (part != null && (part.isPayload() || part == Metadata.KEY_BYTES)) {
                ScalarFormat whole = new ScalarFormat(column.name(), part.type, ScalarFormat.Encoding.TEXT);
                parts.add(new Part(whole.decoder(List.of(column)), !part.isPayload(), List.of(index)));
            }
        }
        if (!fields.isEmpty()) {
            parts.add(0, new Part(table.layout.value.decoder(fields), false, fieldColumns));
        }
        wantsEveryField = columns.containsAll(
                table.columns().stream().filter(Column::isVisible).toList());
    }

    int maxRows() {
        int cells = columns.stream().mapToInt(column -> cellsOf(column.type())).sum();
        return Math.max(1, Math.min(Batch.TARGET_ROWS, MAX_CELLS / Math.max(1, cells)));
    }

    private static int cellsOf(DataType type) {
        return 1
                + type.fields().stream()
                        .mapToInt(field -> cellsOf(field.type()))
                        .sum();
    }

    Batch decode(KafkaSplit split, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        VectorBuilder[] builders = new VectorBuilder[columns.size()];
        for (int index = 0; index < builders.length; index++) {
            builders[index] = VectorBuilder.of(columns.get(index).type(), records.size());
            Metadata part = table.layout.metadataOf(columns.get(index).name());
            if (part != null) {
                fill(part, builders[index], records);
            }
        }
        SortedMap<Integer, Fault> faults = new TreeMap<>();
        Samples news = new Samples();
        for (Part part : parts) {
            decode(part, builders, records, faults, news);
        }
        if (!news.isEmpty()) {
            table.topic.learn(split.topic(), news);
            warnOfNewColumns();
        }
        List<BadRow> badRows = new ArrayList<>();
        faults.forEach((row, fault) -> badRows.add(
                badRow(row, fault, split.partition(), records.get(row).offset())));
        return new Batch(
                records.size(),
                Arrays.stream(builders).map(VectorBuilder::build).toList(),
                badRows);
    }

    private static void decode(
            Part part,
            VectorBuilder[] all,
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> records,
            SortedMap<Integer, Fault> faults,
            Samples news) {
        VectorBuilder[] builders =
                part.columns.stream().map(column -> all[column]).toArray(VectorBuilder[]::new);
        Decoder decoder = part.decoder;
        for (int row = 0; row < records.size(); row++) {
            ByteBuffer bytes =
                    part.ofKey ? records.get(row).key() : records.get(row).value();
            if (bytes == null) {
                for (VectorBuilder builder : builders) {
                    builder.appendNull();
                }
                continue;
            }
            int start = bytes.arrayOffset() + bytes.position();
            Fault fault = decoder.decode(bytes.array(), start, start + bytes.remaining(), builders);
            if (fault != null) {
                faults.merge(row, inBatch(part, fault), BatchDecoder::both);
            }
            if (part.ofKey && (fault != null || decoder.hasNews())) {
                news.addKey(bytes);
            } else if (decoder.hasNews()) {
                news.addValue(bytes);
            }
        }
    }

    private static void fill(
            Metadata part, VectorBuilder builder, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        if (part == Metadata.HEADERS) {
            records.forEach(record -> appendHeaders(record, (ListVector.Builder) builder));
        } else if (part != Metadata.KEY && builder instanceof LongVector.Builder longs) {
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
                longs.append(
                        switch (part) {
                            case PARTITION -> record.partition();
                            case OFFSET -> record.offset();
                            case TIMESTAMP -> record.timestamp();
                            default -> record.value() == null ? 1 : 0;
                        });
            }
        }
    }

    private static void appendHeaders(ConsumerRecord<?, ?> record, ListVector.Builder list) {
        RowVector.Builder entries = (RowVector.Builder) list.child(0);
        List<DataType.Field> fields = entries.type().fields();
        for (Header header : record.headers()) {
            for (int index = 0; index < fields.size(); index++) {
                BytesVector.Builder field = (BytesVector.Builder) entries.field(index);
                if (fields.get(index).name().equals("key")) {
                    field.append(header.key());
                } else if (header.value() == null) {
                    field.appendNull();
                } else {
                    field.append(header.value());
                }
            }
            entries.endRow();
        }
        list.endRow();
    }

    private static Fault inBatch(Part part, Fault fault) {
        BitSet columns = new BitSet();
        fault.columns().stream().forEach(column -> columns.set(part.columns.get(column)));
        return new Fault(columns, (part.ofKey ? "in the key, " : "in the value, ") + fault.reason());
    }

    private static Fault both(Fault first, Fault second) {
        BitSet columns = (BitSet) first.columns().clone();
        columns.or(second.columns());
        return new Fault(
                columns,
                first.reason().equals(second.reason()) ? first.reason() : first.reason() + "; " + second.reason());
    }

    private BadRow badRow(int row, Fault fault, int partition, long offset) {
        // The error outlives the query, so it holds on to neither this decoder nor the record.
        TopicTable source = table;
        List<Column> asked = columns;
        return new BadRow(row, fault.columns(), fault.reason(), () -> {
            TopicTable now = source.topic.lastTable();
            boolean widened = now != null
                    && fault.columns().stream()
                            .mapToObj(column -> asked.get(column).name())
                            .anyMatch(name -> !source.layout.typeOf(name).equals(now.layout.typeOf(name)));
            return new SluiceException(
                    ErrorCode.BAD_RECORD,
                    "Cannot read the record at topic '%s', partition %d, offset %d: %s. %s"
                            .formatted(
                                    source.topic.name,
                                    partition,
                                    offset,
                                    fault.reason(),
                                    widened
                                            ? "The column has now been widened, so run the query again"
                                            : "Select _error or SET on_bad_record = 'null' to get such rows with NULLs, or declare the table's format and columns"));
        });
    }

    /** A query for every column would otherwise leave out a field that no sample had, and say nothing. */
    private void warnOfNewColumns() {
        TopicTable now = table.topic.lastTable();
        if (now == null || now.columns().equals(table.columns())) {
            return;
        }
        now.warnOfNames(columns, context);
        if (wantsEveryField) {
            context.warnOnce(
                    "Topic '" + table.topic.name
                            + "' has records that do not fit its columns, which have now been extended. Run the query again to see them");
        }
    }
}
