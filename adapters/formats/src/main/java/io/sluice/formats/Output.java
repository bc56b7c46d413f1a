package io.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.util.Arrays;

/** The bytes of the record that one thread is writing. */
public final class Output {
    private static final int MAX_LONG_DIGITS = 20;

    private byte[] data = new byte[256];
    private int size;

    public int size() {
        return size;
    }

    /** Valid until the next write. */
    public byte[] data() {
        return data;
    }

    public void truncate(int length) {
        size = length;
    }

    public byte[] copy() {
        return Arrays.copyOf(data, size);
    }

    public void put(int value) {
        reserve(1);
        data[size++] = (byte) value;
    }

    public void put(byte[] source) {
        put(source, 0, source.length);
    }

    public void put(byte[] source, int start, int end) {
        reserve(end - start);
        System.arraycopy(source, start, data, size, end - start);
        size += end - start;
    }

    public void put(String text) {
        put(text.getBytes(UTF_8));
    }

    public void digits(long value) {
        reserve(MAX_LONG_DIGITS);
        size = NumberOutput.outputLong(value, data, size);
    }

    /** The last {@code count} digits of a value that is not negative, with leading zeros. */
    public void digits(long value, int count) {
        reserve(count);
        long rest = value;
        for (int position = size + count - 1; position >= size; position--) {
            data[position] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += count;
    }

    public void varint(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            put((int) rest | 0x80);
        }
        put((int) rest);
    }

    public void zigzag(long value) {
        varint((value << 1) ^ (value >> 63));
    }

    public void littleEndian(long value, int bytes) {
        for (int index = 0; index < bytes; index++) {
            put((int) (value >>> (Byte.SIZE * index)));
        }
    }

    private void reserve(int more) {
        if (more > data.length - size) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(size, more), 2 * data.length));
        }
    }
}
