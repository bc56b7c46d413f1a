package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Table;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
    @Test
    void takesLargeRecordsAndReportsARefusedOne() throws Exception {
        KafkaSandbox kafka = KafkaSandbox.shared();
        String topic = Sandbox.uniqueName("large");
        kafka.createTopic(topic, 2);
        kafka.produce(topic, "x".repeat(10 << 20), null);

        TopicPartition first = new TopicPartition(topic, 0);
        var ends = kafka.admin().listOffsets(Map.of(first, OffsetSpec.latest()));
        assertThat(ends.partitionResult(first).get().offset()).isEqualTo(2);
        assertThatThrownBy(() -> kafka.produce(topic, "x".repeat(13 << 20))).hasMessageContaining("RecordTooLarge");
    }

    @Test
    void fillsATableInANewNamespace() throws IOException {
        HBaseSandbox hbase = HBaseSandbox.shared();
        String name = Sandbox.uniqueName("space") + ":users";
        hbase.createTable(name);
        hbase.put(name, Stream.of(HBaseSandbox.row("u1", "d:name", "Ada")));
        hbase.flush(name);

        try (Table table = hbase.connection().getTable(TableName.valueOf(name))) {
            assertThat(table.get(new Get("u1".getBytes(UTF_8))).value())
                    .asString(UTF_8)
                    .isEqualTo("Ada");
        }
    }

    @Test
    void keepsTheServersOffThisClassPath() {
        assertThat(Stream.of("kafka/Kafka.class", "org/apache/hadoop/hbase/regionserver/HRegionServer.class"))
                .allMatch(name -> ClassLoader.getSystemResource(name) == null);
    }

    @Test
    void showsTheLogOfAStoreThatFailsAndLeavesNoProcess() {
        List<ProcessHandle> before = ProcessHandle.current().descendants().toList();
        assertThatThrownBy(() -> KafkaSandbox.start(StoreOptions.of(Map.of("num.partitions", "many"))))
                .hasMessageContaining("Kafka stopped")
                .hasMessageContaining("num.partitions");
        assertThat(ProcessHandle.current().descendants()).isSubsetOf(before);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void listensOnLoopbackAndLeavesNothingAfterItsOwnerIsKilled(@TempDir Path parent) throws Exception {
        Path temporary = Files.createDirectory(parent.resolve("with space"));
        Process owner = startOwner(temporary);
        try {
            assertThat(owner.inputReader()
                            .lines()
                            .filter(line -> line.startsWith("export "))
                            .findFirst())
                    .isPresent();
            List<ProcessHandle> children = owner.descendants().toList();
            for (ProcessHandle child : children) {
                // Ctrl-C at a prompt reaches them too, and must not stop them while their owner lives.
                assertThat(new ProcessBuilder("/bin/sh", "-c", "kill -INT " + child.pid())
                                .start()
                                .waitFor())
                        .isZero();
            }
            Thread.sleep(1000);
            assertThat(children).allMatch(SandboxTest::runs);
            // Kafka's three listeners, ZooKeeper, the master and two region servers.
            assertThat(listeningAddresses(children)).hasSize(7).containsOnly("0100007F");

            owner.toHandle().destroyForcibly();
            assertAllGone(children, temporary);
        } finally {
            owner.destroyForcibly();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void leavesNothingWhenEveryProcessIsSignalledDuringTheStart(@TempDir Path temporary) throws Exception {
        Process owner = startOwner(temporary);
        try {
            while (owner.isAlive() && owner.descendants().count() < 4) {
                StoreProcess.pause();
            }
            List<ProcessHandle> children = owner.descendants().toList();
            assertThat(children).hasSize(4);

            // As a service manager does.
            owner.toHandle().destroy();
            children.forEach(ProcessHandle::destroy);
            assertAllGone(children, temporary);
        } finally {
            owner.destroyForcibly();
        }
    }

    private static Process startOwner(Path temporary) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Sandbox.class.getName())
                .redirectErrorStream(true)
                .start();
    }

    private static void assertAllGone(List<ProcessHandle> processes, Path temporary) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (processes.stream().anyMatch(SandboxTest::runs) && System.nanoTime() < deadline) {
            StoreProcess.pause();
        }
        assertThat(processes).noneMatch(SandboxTest::runs);
        assertThat(temporary).isEmptyDirectory();
    }

    /** A dead process that nobody has reaped counts as alive, but has no command. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private static List<String> listeningAddresses(List<ProcessHandle> processes) throws IOException {
        List<String> sockets = new ArrayList<>();
        for (ProcessHandle process : processes) {
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
                for (Path descriptor : descriptors.toList()) {
                    try {
                        sockets.add(Files.readSymbolicLink(descriptor).toString());
                    } catch (NoSuchFileException closedMeanwhile) {
                        // A listening socket stays open.
                    }
                }
            }
        }
        List<String> lines = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            lines.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return lines.stream()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(fields -> fields[3].equals("0A") && sockets.contains("socket:[" + fields[9] + "]"))
                .map(fields -> fields[1].substring(0, fields[1].indexOf(':')))
                .toList();
    }
}
