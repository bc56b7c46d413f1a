package io.sluice.server.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.type.DataType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Writes values as JSON that people read: a ROW or MAP is an object, a time is ISO 8601, and bytes are Base64. */
public final class JsonValues {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private JsonValues() {}

    /** A VARCHAR vector with the JSON text of each value. NULL stays NULL. */
    public static Vector asText(Vector values) {
        BytesVector.Builder texts = new BytesVector.Builder(DataType.VARCHAR, values.size());
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                texts.appendNull();
            } else {
                texts.append(text(values, row));
            }
        }
        return texts.build();
    }

    static byte[] text(Vector vector, int row) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(json, vector, row);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return text.toByteArray();
    }

    public static void write(JsonGenerator json, Vector vector, int row) throws IOException {
        if (vector.isNull(row)) {
            json.writeNull();
            return;
        }
        switch (vector.type().kind()) {
            case BOOLEAN -> json.writeBoolean(((LongVector) vector).getLong(row) != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> json.writeNumber(((LongVector) vector).getLong(row));
            case REAL -> json.writeNumber((float) ((DoubleVector) vector).getDouble(row));
            case DOUBLE -> json.writeNumber(((DoubleVector) vector).getDouble(row));
            case DECIMAL ->
                json.writeNumber(((DecimalVector) vector).getDecimal(row).toPlainString());
            case VARCHAR -> {
                BytesVector text = (BytesVector) vector;
                json.writeUTF8String(text.data(), text.start(row), text.length(row));
            }
            case VARBINARY -> {
                BytesVector bytes = (BytesVector) vector;
                json.writeBinary(bytes.data(), bytes.start(row), bytes.length(row));
            }
            case DATE, TIME, TIMESTAMP -> json.writeString(ValueText.iso8601((LongVector) vector, row));
            case ARRAY -> writeArray(json, (ListVector) vector, row);
            case MAP -> writeMap(json, (ListVector) vector, row);
            case ROW -> writeRow(json, (RowVector) vector, row);
        }
    }

    private static void writeArray(JsonGenerator json, ListVector arrays, int row) throws IOException {
        json.writeStartArray();
        for (int entry = arrays.start(row); entry < arrays.end(row); entry++) {
            write(json, arrays.child(0), entry);
        }
        json.writeEndArray();
    }

    private static void writeMap(JsonGenerator json, ListVector maps, int row) throws IOException {
        json.writeStartObject();
        for (int entry = maps.start(row); entry < maps.end(row); entry++) {
            json.writeFieldName(keyText(maps.child(0), entry));
            write(json, maps.child(1), entry);
        }
        json.writeEndObject();
    }

    private static String keyText(Vector keys, int entry) {
        if (keys.type().kind() == DataType.Kind.VARCHAR && !keys.isNull(entry)) {
            return ((BytesVector) keys).getText(entry);
        }
        String text = new String(text(keys, entry), StandardCharsets.UTF_8);
        // Dates and Base64 hold nothing that needs an escape, so only their quotes have to go.
        return text.startsWith("\"") ? text.substring(1, text.length() - 1) : text;
    }

    private static void writeRow(JsonGenerator json, RowVector rows, int row) throws IOException {
        json.writeStartObject();
        for (int field = 0; field < rows.type().fields().size(); field++) {
            json.writeFieldName(rows.type().fields().get(field).name());
            write(json, rows.field(field), row);
        }
        json.writeEndObject();
    }
}
