package io.sluice.formats.json;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoder;
import io.sluice.formats.Format;
import io.sluice.formats.schema.Typing;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Records that are one JSON object each, whose members are the columns. */
public final class JsonFormat implements Format {
    /** An inferred fraction takes at least this many decimal places, which are those of an AVG. */
    static final int OPEN_SCALE = 38;

    private final List<Column> columns;
    private final boolean complete;

    /** Shared with the formats that this one was learned from, and null if the columns are declared. */
    private final @Nullable JsonInference inference;

    private final @Nullable Habits habits;
    private final @Nullable BiFunction<Format, Destination, Format> writing;

    private JsonFormat(
            List<Column> columns,
            boolean complete,
            @Nullable JsonInference inference,
            @Nullable Habits habits,
            @Nullable BiFunction<Format, Destination, Format> writing) {
        this.columns = List.copyOf(columns);
        this.complete = complete;
        this.inference = inference;
        this.habits = habits;
        this.writing = writing;
    }

    /** A format with no columns until it {@link #learn learns} them. */
    public static JsonFormat inferred() {
        return new JsonFormat(List.of(), true, new JsonInference(), null, null);
    }

    /** A format with exactly these columns, which also reads numbers, booleans, times and bytes from strings. */
    public static JsonFormat declared(List<Column> columns) {
        return new JsonFormat(columns, true, null, null, null);
    }

    /** Reads as a format that has inferred these columns elsewhere. It is not meant to learn more. */
    public static JsonFormat learned(List<Column> columns, boolean isComplete) {
        return new JsonFormat(columns, isComplete, new JsonInference(), null, null);
    }

    public boolean isDeclared() {
        return inference == null;
    }

    /** Whether the bytes are one valid JSON object. */
    public static boolean isObject(byte[] record) {
        try {
            int start = JsonSyntax.begin(record, 0, record.length);
            JsonSyntax.finish(record, JsonSyntax.skipValue(record, start, record.length, 0), record.length);
            return record[start] == '{';
        } catch (MalformedJson malformed) {
            return false;
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public List<Column> writableColumns() {
        return inference == null
                ? columns
                : columns.stream()
                        .map(column -> column.withType(withOpenScales(column.type())))
                        .toList();
    }

    private static DataType withOpenScales(DataType type) {
        if (type.kind() == DataType.Kind.DECIMAL && type.scale() > 0) {
            int whole = Math.max(OPEN_SCALE, type.precision() - type.scale());
            int scale = Math.max(OPEN_SCALE, type.scale());
            return whole + scale > DataType.MAX_DECIMAL_PRECISION ? type : DataType.decimal(whole + scale, scale);
        }
        return new DataType(
                type.kind(),
                type.precision(),
                type.scale(),
                type.fields().stream()
                        .map(field -> new DataType.Field(field.name(), withOpenScales(field.type())))
                        .toList());
    }

    @Override
    public boolean isComplete() {
        return complete && !columns.isEmpty();
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return new JsonDecoder(wanted, columns, inference == null, false);
    }

    @Override
    public Decoder wholeDecoder() {
        return new JsonDecoder(columns, columns, inference == null, true);
    }

    @Override
    public JsonFormat learn(List<byte[]> records) {
        if (inference == null) {
            return this;
        }
        synchronized (inference) {
            records.stream().filter(JsonFormat::isObject).forEach(inference::add);
            List<Column> learned = inference.columns();
            return learned.equals(columns) && inference.isComplete() == complete
                    ? this
                    : new JsonFormat(learned, inference.isComplete(), inference, null, writing);
        }
    }

    /** The same, but {@link #forWriting} gives what the function makes of the plain format. */
    public JsonFormat writtenAs(BiFunction<Format, Destination, Format> function) {
        return new JsonFormat(columns, complete, inference, null, function);
    }

    @Override
    public Format forWriting(Destination destination) {
        if (writing != null) {
            return writing.apply(new JsonFormat(columns, complete, inference, null, null), destination);
        }
        DataType row = DataType.row(Typing.fieldsOf(columns));
        return new JsonFormat(
                columns,
                complete,
                inference,
                Habits.of(row, destination.samples().get()),
                null);
    }

    @Override
    public Encoder encoder(List<Column> given) {
        List<DataType.Field> fields = Typing.fieldsOf(given);
        return new JsonEncoder(
                fields, habits != null ? habits : Habits.of(DataType.row(fields), List.of()), inference == null);
    }
}
