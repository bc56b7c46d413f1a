package io.sluice.bench;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.StoreOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stores of one run. Each starts when a data set first needs it, so that an idle one takes no processor time. */
final class Stores implements AutoCloseable {
    private @Nullable KafkaSandbox kafka;
    private @Nullable HBaseSandbox hbase;

    KafkaSandbox kafka() {
        if (kafka == null) {
            kafka = KafkaSandbox.start(StoreOptions.DEFAULT);
        }
        return kafka;
    }

    HBaseSandbox hbase() {
        if (hbase == null) {
            hbase = HBaseSandbox.start(StoreOptions.DEFAULT);
        }
        return hbase;
    }

    /** The flags that point {@code sluice serve} at the stores that run. */
    List<String> flags() {
        List<String> flags = new ArrayList<>();
        if (kafka != null) {
            flags.addAll(List.of("--kafka", kafka.bootstrapServers()));
        }
        if (hbase != null) {
            flags.addAll(List.of("--hbase", hbase.zookeeper()));
        }
        return flags;
    }

    @Override
    public void close() {
        if (kafka != null) {
            kafka.close();
        }
        if (hbase != null) {
            hbase.close();
        }
    }
}
