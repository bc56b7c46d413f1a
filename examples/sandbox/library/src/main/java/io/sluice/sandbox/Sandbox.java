package io.sluice.sandbox;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Both stores. They stop when this is closed, or when this process ends in any way. */
public record Sandbox(KafkaSandbox kafka, HBaseSandbox hbase) implements AutoCloseable {
    /** Starts both at once, and tells {@code progress} of each step in a short sentence. */
    public static Sandbox start(Consumer<String> progress) {
        return start(StoreOptions.DEFAULT, StoreOptions.DEFAULT, progress);
    }

    public static Sandbox start(StoreOptions kafkaOptions, StoreOptions hbaseOptions, Consumer<String> progress) {
        progress.accept("Starting Kafka and HBase");
        StoreProcess hbaseProcess = StoreProcess.launch(HBaseSandbox.KIND, hbaseOptions);
        KafkaSandbox kafka = null;
        try {
            kafka = KafkaSandbox.start(kafkaOptions);
            progress.accept("Kafka is up at " + kafka.bootstrapServers());
            HBaseSandbox hbase = new HBaseSandbox(hbaseProcess, hbaseProcess.awaitAddress());
            progress.accept("HBase is up, with ZooKeeper at " + hbase.zookeeper());
            return new Sandbox(kafka, hbase);
        } catch (RuntimeException e) {
            hbaseProcess.close();
            if (kafka != null) {
                kafka.close();
            }
            throw e;
        }
    }

    /** A topic or table name that no other test has, and that SQL need not quote. */
    public static String uniqueName(String prefix) {
        return prefix + "_" + Long.toString(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE), Character.MAX_RADIX);
    }

    /** Runs the stores as the tests need them until it is stopped, and prints how tests attach to them. */
    public static void main(String[] arguments) throws InterruptedException {
        Consumer<String> progress = System.err::println;
        try (Sandbox sandbox = start(StoreOptions.DEFAULT, HBaseSandbox.FOR_TESTS, progress)) {
            System.out.printf(
                    "export %s=%s %s=%s%n",
                    KafkaSandbox.KIND.variable(),
                    sandbox.kafka.bootstrapServers(),
                    HBaseSandbox.KIND.variable(),
                    sandbox.hbase.zookeeper());
            new CountDownLatch(1).await();
        }
    }

    @Override
    public void close() {
        try (kafka) {
            hbase.close();
        }
    }
}
