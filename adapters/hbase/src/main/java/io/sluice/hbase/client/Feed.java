package io.sluice.hbase.client;

import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Rows on their way from HBase, a bounded number ahead of one reader. */
public interface Feed extends AutoCloseable {
    /** How long {@link #poll} waits for rows. */
    long WAIT_MILLIS = 100;

    /**
     * The next results, none if they take a while, or null at the end. A large row of a scan comes as several results,
     * perhaps in several calls.
     */
    Result @Nullable [] poll();

    @Override
    void close();
}
