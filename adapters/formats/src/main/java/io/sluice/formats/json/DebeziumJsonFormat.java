package io.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Column;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Encoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.Refusals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's change events in JSON, shown as the row itself and {@link #OPERATION}. The row is {@code before} for a
 * delete, and otherwise {@code after}.
 *
 * @param rows reads the JSON of a row
 */
public record DebeziumJsonFormat(Format rows) implements Format {
    public static final Column OPERATION = new Column(
            "_op",
            DataType.VARCHAR,
            Column.Role.METADATA,
            "The change: c (create), u (update), d (delete), r (snapshot) or t (truncate)");

    private static final String NOT_AN_EVENT = "it is not a Debezium event, which has the field 'op'";

    @Override
    public List<Column> columns() {
        return Stream.concat(rows.columns().stream(), Stream.of(OPERATION)).toList();
    }

    @Override
    public boolean isComplete() {
        return rows.isComplete();
    }

    @Override
    public Format learn(List<byte[]> records) {
        Event event = new Event();
        List<byte[]> found = new ArrayList<>();
        for (byte[] record : records) {
            if (JsonFormat.isObject(record) && event.read(record, 0, record.length)) {
                found.add(Arrays.copyOfRange(record, event.rowStart(), event.rowEnd()));
            }
        }
        Format wider = rows.learn(found);
        return wider == rows ? this : new DebeziumJsonFormat(wider);
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return new EventDecoder(rows, wanted);
    }

    private static final class EventDecoder implements Decoder {
        private final Event event = new Event();
        private final int operation;
        private final Decoder rowDecoder;
        private final VectorBuilder[] rowBuilders;
        private boolean hasNews;

        EventDecoder(Format rows, List<Column> wanted) {
            List<Column> fields =
                    wanted.stream().filter(column -> !column.equals(OPERATION)).toList();
            operation = wanted.contains(OPERATION) ? wanted.indexOf(OPERATION) : wanted.size();
            rowDecoder = rows.decoder(fields);
            rowBuilders = new VectorBuilder[fields.size()];
        }

        @Override
        public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
            int row = builders.length == 0 ? 0 : builders[0].size();
            hasNews = false;
            try {
                if (!event.read(data, start, end)) {
                    return Fault.ofRecord(builders, row, NOT_AN_EVENT);
                }
            } catch (MalformedJson malformed) {
                return Fault.ofRecord(builders, row, malformed.reason(start));
            }
            if (operation < builders.length && event.operation == 0) {
                builders[operation].appendNull();
            } else if (operation < builders.length) {
                ((BytesVector.Builder) builders[operation]).append(new byte[] {event.operation});
            }
            if (rowBuilders.length == 0) {
                return null;
            }
            Arrays.setAll(rowBuilders, field -> builders[columnOf(field)]);
            Fault fault = rowDecoder.decode(data, event.rowStart(), event.rowEnd(), rowBuilders);
            hasNews = rowDecoder.hasNews();
            if (fault == null) {
                return null;
            }
            BitSet columns = new BitSet();
            fault.columns().stream().forEach(field -> columns.set(columnOf(field)));
            return new Fault(columns, fault.reason());
        }

        @Override
        public boolean hasNews() {
            return hasNews;
        }

        private int columnOf(int field) {
            return field < operation ? field : field + 1;
        }
    }

    /** Where the parts of the last event are. */
    private static final class Event {
        private static final byte[] BEFORE = "before".getBytes(UTF_8);
        private static final byte[] AFTER = "after".getBytes(UTF_8);
        private static final byte[] OP = "op".getBytes(UTF_8);
        private static final byte[] PAYLOAD = "payload".getBytes(UTF_8);

        private final JsonString string = new JsonString();
        private byte operation;
        private boolean isEmpty;
        private int beforeStart;
        private int beforeEnd;
        private int afterStart;
        private int afterEnd;

        /** Returns false for JSON that is neither an event nor empty. */
        boolean read(byte[] data, int start, int end) {
            operation = 0;
            beforeStart = beforeEnd = afterStart = afterEnd = 0;
            isEmpty = start == end;
            if (!isEmpty) {
                JsonSyntax.finish(data, readValue(data, JsonSyntax.begin(data, start, end), end, 0), end);
            }
            return isEmpty || operation != 0;
        }

        int rowStart() {
            return operation == 'd' ? beforeStart : afterStart;
        }

        int rowEnd() {
            return operation == 'd' ? beforeEnd : afterEnd;
        }

        private int readValue(byte[] data, int opener, int end, int depth) {
            if (data[opener] != '{') {
                isEmpty = data[opener] == 'n';
                return JsonSyntax.skipValue(data, opener, end, depth);
            }
            int position = JsonSyntax.first(data, opener, end, '}');
            while (position >= 0) {
                int value = JsonSyntax.valueAfterName(data, string.read(data, position, end), end);
                position = JsonSyntax.next(data, readMember(data, value, end, depth), end, '}');
            }
            return ~position;
        }

        private int readMember(byte[] data, int value, int end, int depth) {
            if (depth == 0 && string.is(PAYLOAD)) {
                return readValue(data, value, end, 1);
            }
            int after = JsonSyntax.skipValue(data, value, end, depth + 1);
            if (string.is(BEFORE)) {
                beforeStart = value;
                beforeEnd = after;
            } else if (string.is(AFTER)) {
                afterStart = value;
                afterEnd = after;
            } else if (string.is(OP) && data[value] == '"' && after - value == 3) {
                operation = data[value + 1];
            }
            return after;
        }
    }

    @Override
    public Encoder encoder(List<Column> given) {
        throw Refusals.ofChangeEvents();
    }
}
