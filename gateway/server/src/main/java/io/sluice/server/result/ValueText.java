package io.sluice.server.result;

import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;

/** A value as text that people read, with nothing lost. */
public final class ValueText {
    private ValueText() {}

    /** The value must not be NULL. A nested one is JSON. */
    public static String of(Vector vector, int row) {
        return switch (vector.type().kind()) {
            case BOOLEAN -> String.valueOf(((LongVector) vector).getLong(row) != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT -> String.valueOf(((LongVector) vector).getLong(row));
            case REAL -> String.valueOf((float) ((DoubleVector) vector).getDouble(row));
            case DOUBLE -> String.valueOf(((DoubleVector) vector).getDouble(row));
            case DECIMAL -> ((DecimalVector) vector).getDecimal(row).toPlainString();
            case VARCHAR -> ((BytesVector) vector).getText(row);
            case VARBINARY -> hex((BytesVector) vector, row);
            case DATE, TIME, TIMESTAMP -> iso8601((LongVector) vector, row).replace('T', ' ');
            case ARRAY, MAP, ROW -> new String(JsonValues.text(vector, row), StandardCharsets.UTF_8);
        };
    }

    private static String hex(BytesVector bytes, int row) {
        return "\\x" + HexFormat.of().formatHex(bytes.data(), bytes.start(row), bytes.start(row) + bytes.length(row));
    }

    static String iso8601(LongVector times, int row) {
        long time = times.getLong(row);
        return switch (times.type().kind()) {
            case DATE -> LocalDate.ofEpochDay(time).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(time * 1_000_000));
            default ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZoneOffset.UTC));
        };
    }
}
