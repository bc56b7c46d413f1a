package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.kafka.client.Cluster;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.StoreOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker with two disks loses one, and with it the only replica of a partition. */
class LeaderlessTest extends BrokerTestBase {
    @TempDir
    static Path disks;

    private static KafkaSandbox broker;

    @BeforeAll
    static void start() {
        broker = KafkaSandbox.start(StoreOptions.of(Map.of(
                "log.dirs",
                disks.resolve("a") + "," + disks.resolve("b"),
                "metadata.log.dir",
                disks.resolve("metadata").toString(),
                "replica.high.watermark.checkpoint.interval.ms",
                "100",
                "broker.heartbeat.interval.ms",
                "200")));
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    KafkaSandbox broker() {
        return broker;
    }

    @Test
    void onlyAQueryThatNeedsThePartitionFails() throws Exception {
        kafka.createTopic(topic, 2);
        produce(record(0, 1, "a", "{\"n\":0}"), record(1, 1, "b", "{\"n\":1}"));
        Path disk = disks.resolve(Files.exists(disks.resolve("a").resolve(topic + "-1")) ? "a" : "b");
        MoreFiles.deleteRecursively(Files.move(disk, disks.resolve("lost")), RecursiveDeleteOption.ALLOW_INSECURE);
        eventually(() -> !Cluster.hasLeader(
                get(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
                        .get(topic)
                        .partitions()
                        .get(1)));

        Table table = table(source("timeout: PT2S"));

        assertThat(rows(table, where("_partition", 0L), "n")).isEqualTo("[[0]]");
        assertThat(failure(ErrorCode.SOURCE_UNAVAILABLE, () -> count(table)))
                .contains(topic, "partition 1 has no leader");
        assertThat(failure(
                        ErrorCode.SOURCE_UNAVAILABLE,
                        () -> rows(((TopicTable) table).latest(), where("_partition", 0L), "n")))
                .contains("partition 1 has no leader");
    }
}
