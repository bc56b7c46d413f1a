package io.sluice.hbase.key;

import com.google.common.collect.ImmutableRangeSet;
import io.sluice.api.type.Binary;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a constraint are. It may take in other rows too.
 *
 * @param keys to get, in order; none lies in the ranges
 * @param ranges to scan
 */
public record KeyPlan(
        List<Binary> keys,
        ImmutableRangeSet<Binary> ranges,
        @Nullable Skip skip) {
    /**
     * Narrows the ranges by a later part: whatever a key's first parts are, the rest lies in the tails.
     *
     * @param headParts how many parts go before the tail
     */
    public record Skip(int headParts, ImmutableRangeSet<Binary> tails) implements Serializable {}
}
