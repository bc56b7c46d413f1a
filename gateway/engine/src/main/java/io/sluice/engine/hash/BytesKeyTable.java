package io.sluice.engine.hash;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;

/** For any key, as the bytes of {@link KeyEncoder}, with open addressing and no object for each key. */
final class BytesKeyTable implements KeyTable {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Unknown outside the process, so that no one can write records whose keys collide. */
    private static final long SEED = new SecureRandom().nextLong();

    /** A key's hash in the high half and its number plus one in the low half, or 0. */
    private long[] slots = new long[64];

    private byte[] data = new byte[256];
    private int[] offsets = new int[33];
    private int size;

    @Override
    public int[] add(Batch keys) {
        return look(keys, true);
    }

    @Override
    public int[] find(Batch keys) {
        return look(keys, false);
    }

    private int[] look(Batch keys, boolean adds) {
        int[] ids = new int[keys.size()];
        KeyEncoder key = new KeyEncoder(keys);
        // With no columns, every row has the key of the first.
        int distinctRows = keys.columns().isEmpty() ? Math.min(1, ids.length) : ids.length;
        for (int row = 0; row < distinctRows; row++) {
            key.encode(row);
            ids[row] = look(key.bytes(), key.length(), adds);
        }
        Arrays.fill(ids, distinctRows, ids.length, distinctRows == 0 ? 0 : ids[0]);
        return ids;
    }

    private int look(byte[] key, int length, boolean adds) {
        int hash = hash(key, length);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int id = (int) slots[slot] - 1;
            if ((int) (slots[slot] >>> 32) == hash
                    && Arrays.equals(data, offsets[id], offsets[id + 1], key, 0, length)) {
                return id;
            }
        }
        if (!adds) {
            return -1;
        }
        slots[slot] = (long) hash << 32 | (size + 1);
        return append(key, length);
    }

    private int append(byte[] key, int length) {
        long end = (long) offsets[size] + length;
        if (end > it.unimi.dsi.fastutil.Arrays.MAX_ARRAY_SIZE) {
            throw new SluiceException(ErrorCode.LIMIT_EXCEEDED, "The distinct keys of a step take more than 2 GB");
        }
        data = ByteArrays.grow(data, (int) end);
        System.arraycopy(key, 0, data, offsets[size], length);
        offsets[++size] = (int) end;
        if (size == slots.length / 2) {
            grow();
        }
        return size - 1;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        offsets = Arrays.copyOf(offsets, old.length + 1);
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
    }

    /** Reads whole words, which the encoder pads with zeros. */
    static int hash(byte[] key, int length) {
        long hash = SEED + length;
        for (int position = 0; position < length; position += Long.BYTES) {
            hash = HashCommon.mix(hash ^ (long) LONGS.get(key, position));
        }
        return (int) hash;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long retainedBytes() {
        return (long) Long.BYTES * slots.length + (long) Integer.BYTES * offsets.length + data.length;
    }
}
