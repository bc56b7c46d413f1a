package io.sluice.files;

import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.json.JsonFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the columns of an array of objects, of JSON Lines, or of indented objects that follow one another. */
final class JsonFinder implements Layout.Finder {
    private static final int BYTES_TO_LEARN_AT_ONCE = 4 * Batch.TARGET_BYTES;

    private final DataFile file;
    private final Framing framing;
    private final int start;
    private final boolean isArray;
    private final List<byte[]> unlearned = new ArrayList<>();
    private long unlearnedBytes;
    private JsonFormat format = JsonFormat.inferred();
    private String firstFault = "it holds no JSON object with a field";
    private boolean isFirst = true;
    private boolean isClosed;

    JsonFinder(DataFile file, byte[] data, int from, int limit) {
        this.file = file;
        int first = skipSpace(data, from, limit);
        boolean isJson = file.extension().equals("json");
        if (isJson && first < limit && data[first] != '[' && data[first] != '{') {
            throw file.refusal("it does not begin with [ or {. It must be JSON in UTF-8, with nothing above it");
        }
        isArray = isJson && first < limit && data[first] == '[';
        start = isArray ? first + 1 : from;
        // By lines, one damaged record leaves the others whole.
        boolean byLines = !isJson
                || (!isArray
                        && JsonFormat.isObject(Arrays.copyOfRange(data, first, Framing.LINES.end(data, first, limit))));
        framing = byLines ? Framing.LINES : Framing.JSON_VALUES;
    }

    @Override
    public Framing framing() {
        return framing;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public boolean add(Records record) {
        if (isClosed) {
            throw file.refusal("line " + record.line() + " goes on after the end of the array");
        }
        isClosed = isArray && record.data[record.start] == ']';
        if (isClosed) {
            return false;
        }
        if (isFirst) {
            Fault fault = format.decoder(List.of()).decode(record.data, record.start, record.end, new VectorBuilder[0]);
            firstFault += fault == null ? "" : ". Line " + record.line() + ": " + fault.reason();
            isFirst = false;
        }
        unlearned.add(record.copy());
        unlearnedBytes += record.end - record.start + Long.SIZE;
        if (unlearnedBytes > BYTES_TO_LEARN_AT_ONCE) {
            learn();
        }
        return true;
    }

    @Override
    public Layout finish() {
        if (isArray && !isClosed) {
            throw file.refusal("its array is never closed. The file is cut off, or a quote or bracket is missing");
        }
        learn();
        if (format.columns().isEmpty()) {
            throw file.refusal(firstFault);
        }
        return new JsonLayout(format);
    }

    private void learn() {
        format = format.learn(unlearned);
        unlearned.clear();
        unlearnedBytes = 0;
    }

    private static int skipSpace(byte[] data, int start, int end) {
        int position = start;
        while (position < end && Character.isWhitespace(data[position])) {
            position++;
        }
        return position;
    }

    private record JsonLayout(JsonFormat format) implements Layout {
        @Override
        public List<Column> columns() {
            return format.columns();
        }

        @Override
        public List<String> warnings(List<Column> wanted) {
            return format.isComplete()
                    ? List.of()
                    : List.of("some fields have no column, because there are too many or their names are unusable");
        }

        @Override
        public Rows rows(List<Column> wanted) {
            Decoder decoder = format.decoder(wanted);
            return new Rows() {
                @Override
                public boolean isRow(Records record) {
                    return skipSpace(record.data, record.start, record.end) < record.end;
                }

                @Override
                public @Nullable Fault decode(Records record, VectorBuilder[] builders) {
                    return decoder.decode(record.data, record.start, record.end, builders);
                }
            };
        }
    }
}
