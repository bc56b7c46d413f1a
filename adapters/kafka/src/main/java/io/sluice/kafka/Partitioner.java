package io.sluice.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.utils.Utils;

/** The ways in which producers choose a partition by key. */
enum Partitioner {
    /** The Java client, and librdkafka's {@code murmur2} and {@code murmur2_random}. */
    MURMUR2,
    /** librdkafka's default, {@code consistent_random}, and its {@code consistent}. */
    CRC32;

    static List<String> names() {
        return Arrays.stream(values())
                .map(partitioner -> partitioner.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    static Partitioner named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Whether a record with this key can be in the partition. Some producers spread empty keys at random. */
    boolean allows(byte[] key, int partition, int partitions) {
        return key.length == 0 || partitionOf(key, partitions) == partition;
    }

    int partitionOf(byte[] key, int partitions) {
        return (int) (hash(key) % partitions);
    }

    private long hash(byte[] key) {
        if (this == MURMUR2) {
            return Utils.toPositive(Utils.murmur2(key));
        }
        java.util.zip.CRC32 checksum = new java.util.zip.CRC32();
        checksum.update(key);
        return checksum.getValue();
    }
}
