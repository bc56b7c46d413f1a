package io.sluice.formats.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.formats.NumberText;
import io.sluice.formats.TextValues;

/**
 * Appends a writer's values to a column. The usual pairs of types go straight in, and all others by way of the value's
 * text, which either fits exactly or is {@link BadData}.
 */
public final class ColumnSink implements ValueSink {
    private static final long MILLIS_OF_A_DAY = 86_400_000;
    private static final int LONG_DIGITS = 18;

    private enum Way {
        WHOLE,
        CHECKED_WHOLE,
        MILLIS,
        UNSIGNED,
        FRACTION,
        WHOLE_AS_DOUBLE,
        UNSCALED,
        TEXT,
        BYTES,
        CONVERT,
        REFUSE
    }

    private final Scalar scalar;
    private final DataType type;
    private final Way way;
    private final long unitsOfAMilli;
    private final long unscaledBound;
    private final TextValues textValues = new TextValues();
    private final NumberText number = new NumberText();
    private VectorBuilder builder;

    /** A declared type takes whatever converts to it. An inferred one refuses what it should be widened for. */
    public ColumnSink(Scalar scalar, DataType type, boolean declared) {
        this.scalar = scalar;
        this.type = type;
        this.way = !type.isNested() && (declared || Widening.takes(type, scalar.type())) ? way(declared) : Way.REFUSE;
        this.unitsOfAMilli = scalar.hasTimeOfDay() ? LongMath.pow(10, scalar.scale() - Scalar.MILLIS) : 1;
        this.unscaledBound = type.precision() > LONG_DIGITS ? Long.MAX_VALUE : LongMath.pow(10, type.precision());
        this.builder = VectorBuilder.of(type, 0);
    }

    private Way way(boolean declared) {
        Kind from = scalar.type().kind();
        Kind to = type.kind();
        return switch (scalar.kind()) {
            case BOOLEAN -> to == Kind.BOOLEAN ? Way.WHOLE : Way.CONVERT;
            case NUMBER -> {
                if (scalar.type().isInteger() && type.isInteger()) {
                    yield to == Kind.BIGINT ? Way.WHOLE : Way.CHECKED_WHOLE;
                }
                if (scalar.type().isInteger() && to == Kind.DOUBLE && !declared) {
                    yield Way.WHOLE_AS_DOUBLE;
                }
                yield (to == Kind.DOUBLE && from == Kind.DOUBLE) || (Widening.isFloating(type) && from == Kind.REAL)
                        ? Way.FRACTION
                        : Way.CONVERT;
            }
            case UNSIGNED -> type.equals(scalar.type()) ? Way.UNSIGNED : Way.CONVERT;
            case DECIMAL -> to == Kind.DECIMAL && type.scale() == scalar.scale() ? Way.UNSCALED : Way.CONVERT;
            case TEXT, BYTES -> {
                if (to == Kind.VARBINARY) {
                    yield Way.BYTES;
                }
                yield to == Kind.VARCHAR && (declared || from == Kind.VARCHAR) ? Way.TEXT : Way.CONVERT;
            }
            case DATE, TIME, INSTANT, LOCAL_TIMESTAMP ->
                to == from ? Way.MILLIS : type.isInteger() ? Way.CHECKED_WHOLE : Way.CONVERT;
        };
    }

    /** Sets where the next values go. */
    public ColumnSink into(VectorBuilder next) {
        if (builder != next) {
            builder = next;
        }
        return this;
    }

    @Override
    public void none() {
        builder.appendNull();
    }

    @Override
    public void whole(long value) {
        if (way == Way.WHOLE || (way == Way.CHECKED_WHOLE && type.holds(value))) {
            ((LongVector.Builder) builder).append(value);
        } else if (way == Way.MILLIS) {
            long millis = Math.floorDiv(value, unitsOfAMilli);
            if (type.kind() == Kind.TIME && (millis < 0 || millis >= MILLIS_OF_A_DAY)) {
                throw misfit();
            }
            ((LongVector.Builder) builder).append(millis);
        } else if (way == Way.WHOLE_AS_DOUBLE) {
            double nearest = (double) value;
            if ((long) nearest != value || value == Long.MAX_VALUE) {
                throw new BadData("it holds an integer that DOUBLE would round");
            }
            ((DoubleVector.Builder) builder).append(nearest);
        } else if (way == Way.UNSIGNED && value >= 0) {
            ((DecimalVector.Builder) builder).appendUnscaled(value);
        } else {
            text(scalar.text(value));
        }
    }

    @Override
    public void fraction(double value) {
        if (way == Way.FRACTION) {
            ((DoubleVector.Builder) builder).append(value);
        } else {
            text(scalar.text(value));
        }
    }

    @Override
    public void bytes(byte[] data, int start, int end) {
        if (way == Way.TEXT || way == Way.BYTES) {
            if (way == Way.TEXT) {
                Scalar.checkText(data, start, end);
            }
            ((BytesVector.Builder) builder).append(data, start, end - start);
        } else if (way == Way.UNSCALED && end > start && end - start < Long.BYTES) {
            long unscaled = data[start];
            for (int position = start + 1; position < end; position++) {
                unscaled = (unscaled << Byte.SIZE) | (data[position] & 0xFF);
            }
            if (Math.abs(unscaled) >= unscaledBound) {
                throw misfit();
            }
            ((DecimalVector.Builder) builder).appendUnscaled(unscaled);
        } else {
            text(scalar.text(data, start, end));
        }
    }

    @Override
    public void text(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (way == Way.BYTES) {
            ((BytesVector.Builder) builder).append(bytes);
            return;
        }
        // As in JSON, a plain number counts days for a DATE, and milliseconds for a TIME or TIMESTAMP.
        boolean asNumber = scalar.isNumber() && !(builder instanceof BytesVector.Builder);
        boolean fits = way != Way.REFUSE
                && (asNumber
                        ? number.parse(bytes, 0, bytes.length) && number.appendTo(builder)
                        : textValues.append(bytes, 0, bytes.length, builder));
        if (!fits) {
            throw misfit();
        }
    }

    private BadData misfit() {
        return BadData.misfit("a value of " + scalar.type(), type);
    }
}
