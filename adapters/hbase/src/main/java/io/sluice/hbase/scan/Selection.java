package io.sluice.hbase.scan;

import org.apache.hadoop.hbase.client.Scan;

/** Which cells to ask the region servers for. */
public interface Selection {
    enum Use {
        GETS,
        SCAN,
        REVERSE_SCAN
    }

    /** A new scan with the families and filters set. */
    Scan scan(Use use);
}
