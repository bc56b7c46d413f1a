package io.sluice.server.avatica;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.ListVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.server.result.JsonValues;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Writes a frame's rows as a JSON array of arrays, in the forms that the Java driver reads back without loss. */
final class JsonRowEncoder implements RowEncoder {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final ByteArrayOutputStream output;
    private final JsonGenerator json;

    JsonRowEncoder(int expectedBytes) {
        output = new ByteArrayOutputStream(expectedBytes);
        try {
            json = JSON.createGenerator(output);
            json.writeStartArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void append(Vector[] columns, int row) {
        try {
            json.writeStartArray();
            for (Vector column : columns) {
                cell(column, row);
            }
            json.writeEndArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public int size() {
        return output.size() + json.getOutputBuffered();
    }

    @Override
    public ByteBuffer finish() {
        try (json) {
            json.writeEndArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return ByteBuffer.wrap(output.toByteArray());
    }

    private void cell(Vector vector, int row) throws IOException {
        if (vector.isNull(row)) {
            json.writeNull();
        } else if (vector instanceof ListVector arrays) {
            json.writeStartArray();
            for (int entry = arrays.start(row); entry < arrays.end(row); entry++) {
                cell(arrays.child(0), entry);
            }
            json.writeEndArray();
        } else if (vector instanceof DoubleVector numbers && Double.isInfinite(numbers.getDouble(row))) {
            // JSON has no infinity, but a number that is too large for a double reads as one.
            json.writeNumber(numbers.getDouble(row) > 0 ? "1E999" : "-1E999");
        } else if (vector instanceof DecimalVector decimals && vector.type().scale() == 0) {
            // With an exponent the driver reads a BigDecimal. An integer in an array would lose its last digit.
            json.writeNumber(decimals.getDecimal(row).toPlainString() + "E0");
        } else {
            switch (vector.type().kind()) {
                case DATE, TIME, TIMESTAMP -> json.writeNumber(((LongVector) vector).getLong(row));
                default -> JsonValues.write(json, vector, row);
            }
        }
    }
}
