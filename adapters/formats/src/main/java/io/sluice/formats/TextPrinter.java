package io.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import io.sluice.api.ErrorCode;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import java.time.LocalDate;
import java.util.Base64;

/** Writes single values as the text that {@link TextValues} reads, for one thread. */
public final class TextPrinter {
    private static final int LONG_DIGITS = 18;

    private long day = Long.MIN_VALUE;
    private byte[] dayText = {};

    /** Throws if the value is NaN or infinite. */
    public static void checkFinite(Vector vector, int row, String path, String format) {
        if (vector instanceof DoubleVector doubles && !Double.isFinite(doubles.getDouble(row))) {
            throw Refusals.of(ErrorCode.OUT_OF_RANGE, path, format + " has no NaN or Infinity");
        }
    }

    /** Takes a value that is neither NULL nor nested. */
    public void print(Vector vector, int row, Output out) {
        switch (vector.type().kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT -> out.digits(((LongVector) vector).getLong(row));
            case BOOLEAN -> out.put(((LongVector) vector).getLong(row) == 0 ? "false" : "true");
            case DECIMAL -> decimal((DecimalVector) vector, row, out);
            case REAL -> out.put(Float.toString((float) ((DoubleVector) vector).getDouble(row)));
            case DOUBLE -> out.put(Double.toString(((DoubleVector) vector).getDouble(row)));
            case VARCHAR -> {
                BytesVector text = (BytesVector) vector;
                out.put(text.data(), text.start(row), text.end(row));
            }
            case VARBINARY -> out.put(Base64.getEncoder().encode(((BytesVector) vector).getBytes(row)));
            case DATE -> date(((LongVector) vector).getLong(row), out);
            case TIME -> time(((LongVector) vector).getLong(row), out);
            case TIMESTAMP -> {
                long millis = ((LongVector) vector).getLong(row);
                date(Math.floorDiv(millis, IsoTimes.DAY_MILLIS), out);
                out.put('T');
                time(Math.floorMod(millis, IsoTimes.DAY_MILLIS), out);
                out.put('Z');
            }
            case ARRAY, MAP, ROW -> throw new IllegalArgumentException("A " + vector.type() + " is no single value");
        }
    }

    private static void decimal(DecimalVector vector, int row, Output out) {
        int scale = vector.type().scale();
        if (vector.isWide(row) || scale > LONG_DIGITS || vector.getUnscaled(row) == Long.MIN_VALUE) {
            out.put(vector.getDecimal(row).toPlainString());
            return;
        }
        long unscaled = vector.getUnscaled(row);
        if (unscaled < 0) {
            out.put('-');
        }
        out.digits(Math.abs(unscaled) / LongMath.pow(10, scale));
        if (scale > 0) {
            out.put('.');
            out.digits(Math.abs(unscaled), scale);
        }
    }

    private void date(long days, Output out) {
        if (days != day) {
            dayText = LocalDate.ofEpochDay(days).toString().getBytes(UTF_8);
            day = days;
        }
        out.put(dayText);
    }

    private static void time(long millis, Output out) {
        out.digits(millis / 3_600_000, 2);
        out.put(':');
        out.digits(millis / 60_000 % 60, 2);
        out.put(':');
        out.digits(millis / 1000 % 60, 2);
        out.put('.');
        out.digits(millis, 3);
    }
}
