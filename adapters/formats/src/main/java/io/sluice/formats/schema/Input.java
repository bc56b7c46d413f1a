package io.sluice.formats.schema;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** A position in a binary record. No length or count is believed before it is checked against the record's size. */
public final class Input {
    public static final int MAX_DEPTH = 500;

    /** Items that take no bytes, such as nulls, are the only ones that a record can have more of than bytes. */
    private static final int MAX_EMPTY_ITEMS = 1000;

    private static final int NESTINGS_PER_BYTE = 64;
    private static final int MAX_VARINT_BYTES = 10;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public byte[] data = {};
    public int position;
    public int end;

    private int depth;
    private long items;
    private long nestings;

    public Input reset(byte[] bytes, int start, int stop) {
        data = bytes;
        position = start;
        end = stop;
        depth = 0;
        items = (long) stop - start + MAX_EMPTY_ITEMS;
        nestings = items * NESTINGS_PER_BYTE;
        return this;
    }

    /** Goes back to the start of a field of the record, after reading it failed. */
    public void retry(int start) {
        reset(data, start, end);
    }

    public long varint() {
        int start = position;
        if (start < end && data[start] >= 0) {
            position = start + 1;
            return data[start];
        }
        return longVarint(start);
    }

    private long longVarint(int start) {
        long value = 0;
        int count = Math.min(end - start, MAX_VARINT_BYTES);
        for (int index = 0; index < count; index++) {
            byte next = data[start + index];
            value |= (long) (next & 0x7F) << (7 * index);
            if (next >= 0) {
                position = start + index + 1;
                return value;
            }
        }
        throw new BadData(count < MAX_VARINT_BYTES ? "it breaks off" : "a number is longer than 64 bits");
    }

    public long zigzag() {
        return unzigzag(varint());
    }

    public static long unzigzag(long bits) {
        return (bits >>> 1) ^ -(bits & 1);
    }

    public int fixed32() {
        return (int) INTS.get(data, take(Integer.BYTES));
    }

    public long fixed64() {
        return (long) LONGS.get(data, take(Long.BYTES));
    }

    /** Steps over some bytes, and returns where they start. */
    public int take(long length) {
        int start = position;
        if (length < 0 || length > end - start) {
            throw new BadData("a length reaches past the end");
        }
        position = start + (int) length;
        return start;
    }

    /** Accounts for the items that a list says it has. */
    public void count(long more) {
        if (more < 0 || more > items) {
            throw new BadData("a list claims more items than the record can hold");
        }
        items -= more;
    }

    public void enter() {
        if (++depth > MAX_DEPTH) {
            throw new BadData("its nesting is deeper than the limit of " + MAX_DEPTH);
        }
        if (--nestings < 0) {
            throw new BadData("it claims more nested values than it can hold");
        }
    }

    public void leave() {
        depth--;
    }
}
