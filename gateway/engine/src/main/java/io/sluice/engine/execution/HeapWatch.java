package io.sluice.engine.execution;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Watches a thread whose objects cannot be counted, such as Calcite's, by what the collector finds alive. */
final class HeapWatch {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** Of the heap's pools, only the one for long-lived objects has a usage threshold. */
    private static final List<MemoryPoolMXBean> LONG_LIVED = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    private static final double NEARLY_FULL = 0.85;

    private final long allocatedAtStart = THREADS.getCurrentThreadAllocatedBytes();
    private final double aliveAtStart = aliveShare();

    /** Whether a collection since the start has left the heap nearly full, and this thread may well be the cause. */
    boolean isFilling() {
        return THREADS.getCurrentThreadAllocatedBytes() - allocatedAtStart
                        > Runtime.getRuntime().maxMemory() / 16
                && aliveShare() > NEARLY_FULL
                && aliveShare() != aliveAtStart;
    }

    private static double aliveShare() {
        double share = 0;
        for (MemoryPoolMXBean pool : LONG_LIVED) {
            MemoryUsage alive = pool.getCollectionUsage();
            share = alive == null ? share : Math.max(share, (double) alive.getUsed() / alive.getMax());
        }
        return share;
    }
}
