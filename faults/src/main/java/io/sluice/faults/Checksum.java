package io.sluice.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of rows in any order. A row that is missing, repeated or changed gives another one. */
record Checksum(long rows, long sum) {
    static final Checksum EMPTY = new Checksum(0, 0);

    static Checksum ofRows(int from, int to) {
        return of(IntStream.range(from, to));
    }

    static Checksum of(IntStream rows) {
        return rows.mapToObj(row -> EMPTY.plus(Rows.id(row), Rows.payload(row))).reduce(EMPTY, Checksum::plus);
    }

    Checksum plus(@Nullable String id, @Nullable String payload) {
        long hash = Hashing.farmHashFingerprint64()
                .hashBytes((id + " " + payload).getBytes(UTF_8))
                .asLong();
        return new Checksum(rows + 1, sum + hash);
    }

    Checksum plus(Checksum other) {
        return new Checksum(rows + other.rows, sum + other.sum);
    }
}
