package io.sluice.hbase.scan;

import org.apache.hadoop.hbase.client.Scan;

/** Which cells to ask the region servers for. */
public interface Selection {
    /**
     * A new scan with the families and filters set.
     *
     * @param dropsRows whether it is worth having the servers test rows too
     */
    Scan scan(boolean dropsRows);
}
