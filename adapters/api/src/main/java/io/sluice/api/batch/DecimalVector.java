package io.sluice.api.batch;

import io.sluice.api.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * DECIMAL values. A value whose digits fit a long is held as one, whatever the type's precision, so a generous type
 * costs nothing. The others are "wide". A NULL reads as 0.
 */
public final class DecimalVector extends Vector {
    private final long[] unscaled;
    private final @Nullable BigDecimal @Nullable [] wide;

    private DecimalVector(Builder builder) {
        super(builder);
        this.unscaled = builder.unscaled;
        this.wide = builder.wide;
    }

    public boolean isWide(int row) {
        return wide != null && wide[row] != null;
    }

    /** The value times ten to the type's scale, for a row that is not wide. */
    public long getUnscaled(int row) {
        return unscaled[row];
    }

    public BigDecimal getDecimal(int row) {
        BigDecimal value = wide == null ? null : wide[row];
        return value != null ? value : BigDecimal.valueOf(unscaled[row], type().scale());
    }

    @Override
    Object value(int row) {
        return getDecimal(row);
    }

    @Override
    long valueBytes() {
        return (long) unscaled.length * (Long.BYTES + (wide == null ? 0 : 100 + type().precision() / 2));
    }

    public static final class Builder extends VectorBuilder {
        private long[] unscaled;
        private @Nullable BigDecimal @Nullable [] wide;

        public Builder(DataType type, int capacity) {
            super(type, capacity);
            unscaled = new long[capacity];
        }

        public void appendUnscaled(long value) {
            int row = addRow();
            unscaled[row] = value;
            if (wide != null) {
                wide[row] = null;
            }
        }

        /** Throws {@link ArithmeticException} if the type's scale would round the value. */
        public void append(BigDecimal value) {
            BigDecimal scaled = value.setScale(type().scale());
            BigInteger digits = scaled.unscaledValue();
            if (digits.bitLength() < Long.SIZE) {
                appendUnscaled(digits.longValue());
                return;
            }
            appendUnscaled(0);
            if (wide == null) {
                wide = new BigDecimal[unscaled.length];
            }
            wide[size() - 1] = scaled;
        }

        @Override
        public DecimalVector build() {
            return new DecimalVector(this);
        }

        @Override
        void resize(int rows) {
            unscaled = Arrays.copyOf(unscaled, rows);
            if (wide != null) {
                wide = Arrays.copyOf(wide, rows);
            }
        }

        @Override
        void appendPlaceholder() {
            appendUnscaled(0);
        }

        @Override
        void appendObject(Object value) {
            append((BigDecimal) value);
        }

        @Override
        void copy(Vector source, int row) {
            DecimalVector decimals = (DecimalVector) source;
            if (decimals.isWide(row)) {
                append(decimals.getDecimal(row));
            } else {
                appendUnscaled(decimals.unscaled[row]);
            }
        }
    }
}
