package io.sluice.engine.hash;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.LongVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;

/** Numbers distinct keys from 0, in the order in which they come. NULL equals NULL. */
public interface KeyTable {
    static KeyTable of(List<DataType> types) {
        return types.size() == 1 && VectorBuilder.of(types.get(0), 0) instanceof LongVector.Builder
                ? new LongKeyTable()
                : new BytesKeyTable();
    }

    /** A hash of each row that is unrelated to those of another salt, and to the one that the tables use. */
    static int[] hashes(Batch keys, int salt) {
        int[] hashes = new int[keys.size()];
        KeyEncoder key = new KeyEncoder(keys);
        for (int row = 0; row < hashes.length; row++) {
            key.encode(row);
            hashes[row] =
                    (int) HashCommon.murmurHash3((long) BytesKeyTable.hash(key.bytes(), key.length()) << 8 | salt);
        }
        return hashes;
    }

    /** The number of each row's key, which is added if it is new. */
    int[] add(Batch keys);

    /** The number of each row's key, or -1. Many threads can call this at once. */
    int[] find(Batch keys);

    int size();

    long retainedBytes();
}
