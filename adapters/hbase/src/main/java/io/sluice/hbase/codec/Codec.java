package io.sluice.hbase.codec;

import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import org.jspecify.annotations.Nullable;

/** One type in one encoding. Everything but decoding and encoding is optional, and only lets a scan read less. */
public interface Codec {
    int VARIABLE = -1;

    /** How the order of the bytes relates to the order of the values. */
    enum Order {
        NONE,
        /** The same. */
        EXACT,
        /** The same, but different bytes can hold equal values. */
        COARSE,
        /** The same, but the bytes from 0x80 up come first. */
        SIGNED
    }

    DataType type();

    ValueDecoder decoder();

    ValueEncoder encoder();

    /** The length of every value, or {@link #VARIABLE}. */
    default int width() {
        return VARIABLE;
    }

    /** Where every value of the set but NULL is stored, or null if it could be anywhere. */
    default @Nullable Cover cover(ValueSet values) {
        return null;
    }

    /** The bytes that read as NULL, if any do. */
    default byte @Nullable [] nullBytes() {
        return null;
    }

    default Order order() {
        return Order.NONE;
    }

    /** Whether different bytes always read as different values. */
    default boolean isOneToOne() {
        return order() == Order.EXACT || order() == Order.SIGNED;
    }

    /**
     * A pattern, as {@link BytePatterns} uses them, of only such bytes as decode and {@link #cover} accounts for. A
     * filter on the server has to let all others through, so that a bad cell fails a query as it does with no filter.
     */
    default @Nullable String regularBytes() {
        return null;
    }

    default String remarks() {
        return "";
    }

    /** As {@link #cover}, with NULL. */
    default @Nullable Cover coverWithNull(ValueSet values) {
        Cover cover = values.ranges().isEmpty() ? new Cover() : cover(values);
        byte[] nullBytes = nullBytes();
        if (cover != null && nullBytes != null && values.includesNull()) {
            cover.add(nullBytes);
        }
        return cover;
    }
}
