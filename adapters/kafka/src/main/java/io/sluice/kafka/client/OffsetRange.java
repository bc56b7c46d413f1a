package io.sluice.kafka.client;

import java.io.Serializable;

/** The offsets from {@code start} up to, but not including, {@code end}. Not every offset holds a record. */
public record OffsetRange(long start, long end) implements Serializable {
    public long span() {
        return Math.max(0, end - start);
    }

    public boolean isEmpty() {
        return end <= start;
    }

    public OffsetRange within(long first, long limit) {
        return new OffsetRange(Math.max(start, first), Math.min(end, limit));
    }
}
