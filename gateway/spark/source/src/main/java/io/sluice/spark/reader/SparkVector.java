package io.sluice.spark.reader;

import io.sluice.api.ErrorCode;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.Vector;
import io.sluice.engine.SparkScan;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A vector as Spark reads it. A view's columns are BOOLEAN, BIGINT, DOUBLE, DECIMAL, STRING or BINARY. */
final class SparkVector extends ColumnVector {
    private final Vector vector;

    SparkVector(Vector vector, DataType type) {
        super(type);
        this.vector = vector;
    }

    @Override
    public boolean hasNull() {
        return vector.nulls() != null;
    }

    @Override
    public int numNulls() {
        return (int) IntStream.range(0, vector.size()).filter(vector::isNull).count();
    }

    @Override
    public boolean isNullAt(int row) {
        return vector.isNull(row);
    }

    @Override
    public boolean getBoolean(int row) {
        return getLong(row) != 0;
    }

    @Override
    public long getLong(int row) {
        return ((LongVector) vector).getLong(row);
    }

    @Override
    public double getDouble(int row) {
        return ((DoubleVector) vector).getDouble(row);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        DecimalVector decimals = (DecimalVector) vector;
        if (decimals.isNull(row)) {
            return null;
        }
        Decimal value = decimals.isWide(row)
                ? Decimal.apply(decimals.getDecimal(row))
                : new Decimal().setOrNull(decimals.getUnscaled(row), precision, scale);
        if (value == null || (decimals.isWide(row) && !value.changePrecision(precision, scale))) {
            throw new IllegalStateException(SparkScan.FAILURE_PREFIX + ErrorCode.OUT_OF_RANGE
                    + ": A number has more than " + precision + " digits");
        }
        return value;
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        BytesVector text = (BytesVector) vector;
        return text.isNull(row) ? null : UTF8String.fromBytes(text.data(), text.start(row), text.length(row));
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return vector.isNull(row) ? null : ((BytesVector) vector).getBytes(row);
    }

    @Override
    public byte getByte(int row) {
        throw notInAView();
    }

    @Override
    public short getShort(int row) {
        throw notInAView();
    }

    @Override
    public int getInt(int row) {
        throw notInAView();
    }

    @Override
    public float getFloat(int row) {
        throw notInAView();
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw notInAView();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw notInAView();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw notInAView();
    }

    private static RuntimeException notInAView() {
        return new UnsupportedOperationException("No view of Sluice's has a column of this type");
    }

    @Override
    public void close() {}
}
