package io.sluice.faults;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Node;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartitionInfo;

/** One of three brokers is killed while it leads every partition of a topic that is being scanned. */
final class BrokerKilled implements Scenario {
    private static final String TOPIC = "replicated";
    private static final int VICTIM = 2;

    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        KafkaSandbox kafka = world.kafka();
        Node victim = trial.keep(kafka.addBroker(VICTIM, world.brokerOptions()));
        Node third = trial.keep(kafka.addBroker(3, world.brokerOptions()));
        victim.address();
        third.address();
        world.fill(
                kafka,
                new NewTopic(
                        TOPIC, Map.of(0, List.of(VICTIM, 3, 1), 1, List.of(VICTIM, 1, 3), 2, List.of(VICTIM, 3, 1))));
        Trial.await(
                "the replicas to be in step",
                Trial.PATIENCE,
                () -> partitions(kafka).stream()
                        .allMatch(partition -> partition.isr().size() == 3));
        Trial.require(leaders(kafka).equals(List.of(VICTIM, VICTIM, VICTIM)), "The leaders are " + leaders(kafka));

        GatewayProcess gateway = world.gateway();
        Query query = Store.KAFKA.scan("kafka." + TOPIC, world.rows);
        PausedScan scan = trial.keep(new PausedScan(gateway.connect(Client.SLUICE), query));
        victim.kill();
        scan.recordHit(trial, gateway);
        Connection connection = trial.keep(gateway.connect(Client.PGJDBC));
        Query fresh = new Query(query.sql() + " WHERE _offset < 1000", Checksum.ofRows(0, 3000));
        CompletableFuture<Outcome> meanwhile =
                CompletableFuture.supplyAsync(() -> Outcome.of(() -> fresh.check(connection)));
        trial.figure("The scan", scan.finish().requireExact());
        meanwhile
                .join()
                .requireExactOr(
                        Outcome.UNAVAILABLE,
                        "Kafka|leader",
                        Store.KAFKA.defaultTimeout.multipliedBy(2).plus(Outcome.SLACK));
        trial.figure("A query that began before the election", meanwhile.join());
        List<Integer> leaders = leaders(kafka);
        Trial.require(!leaders.contains(VICTIM), "The killed broker still leads: " + leaders);
        trial.figure("Leaders of the partitions", "[2, 2, 2], then " + leaders);
        trial.figure(
                "The next whole scan", Outcome.of(() -> query.check(connection)).requireExact());
        kafka.admin().deleteTopics(List.of(TOPIC)).all().get();
        third.kill();
        kafka.admin().unregisterBroker(3).all().get();
    }

    private static List<TopicPartitionInfo> partitions(KafkaSandbox kafka) throws Exception {
        return kafka.admin()
                .describeTopics(List.of(TOPIC))
                .allTopicNames()
                .get()
                .values()
                .iterator()
                .next()
                .partitions();
    }

    private static List<Integer> leaders(KafkaSandbox kafka) throws Exception {
        return partitions(kafka).stream()
                .map(partition -> partition.leader().id())
                .toList();
    }
}
