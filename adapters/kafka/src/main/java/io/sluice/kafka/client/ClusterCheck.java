package io.sluice.kafka.client;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.acl.AclOperation;

/** Finds what would keep a query from reading a cluster, and says it in sentences. */
public final class ClusterCheck {
    private static final int MAX_NAMES = 10;

    private final Cluster cluster;
    private final Set<String> readable = new HashSet<>();

    public ClusterCheck(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Checks the topics that are shown, and the declared ones, which must exist. */
    public List<String> run(Set<String> declared, Predicate<String> isShown) {
        try {
            List<String> problems = new ArrayList<>();
            cluster.inParallel(advertisedBrokers(), MAX_NAMES, this::reach)
                    .forEach(problem -> problem.ifPresent(problems::add));
            if (problems.isEmpty()) {
                Set<String> topics = new TreeSet<>(declared);
                Set<String> listed = cluster.topicNames();
                listed.stream().filter(isShown).forEach(topics::add);
                checkTopics(topics, problems);
                if (listed.isEmpty() && declared.isEmpty() && !mayDescribeUnknownTopics()) {
                    problems.add("Sluice's Kafka user sees no topics. It needs the ACLs Describe and Read on each.");
                }
            }
            return problems;
        } catch (SluiceException e) {
            return List.of(e.getMessage() + ".");
        }
    }

    /** Whether {@link #run} found nothing in the way of reading the topic. */
    public boolean canRead(String topic) {
        return readable.contains(topic);
    }

    /** Asks a new consumer, whose first request goes to a bootstrap address. The admin client uses advertised ones. */
    private List<Node> advertisedBrokers() {
        Consumer<?, ?> consumer = cluster.clients.consumer(new ReadMode(false, false));
        try {
            return consumer.listTopics(cluster.settings.timeout()).values().stream()
                    .flatMap(Collection::stream)
                    .flatMap(partition -> Arrays.stream(partition.replicas()))
                    .filter(node -> !node.isEmpty())
                    .distinct()
                    .toList();
        } catch (KafkaException e) {
            throw cluster.failures.of(e, "list the topics");
        } finally {
            ConsumerPool.close(consumer);
        }
    }

    private Optional<String> reach(Node broker) {
        try (Socket socket = new Socket()) {
            socket.connect(
                    new InetSocketAddress(broker.host(), broker.port()),
                    Math.toIntExact(cluster.settings.timeout().toMillis()));
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(
                    "Broker %d advertises the address %s:%d, which cannot be reached from here (%s). Correct its advertised.listeners, or open the route."
                            .formatted(broker.id(), broker.host(), broker.port(), e));
        }
    }

    private void checkTopics(Set<String> topics, List<String> problems) {
        Set<String> unreadable = new TreeSet<>();
        cluster.admin()
                .describeTopics(topics, new DescribeTopicsOptions().includeAuthorizedOperations(true))
                .topicNameValues()
                .forEach((name, call) -> {
                    try {
                        Set<AclOperation> allowed =
                                cluster.await(call, Cluster.reading(name)).authorizedOperations();
                        if (allowed != null && !allowed.contains(AclOperation.READ)) {
                            unreadable.add(name);
                        } else {
                            readable.add(name);
                        }
                    } catch (SluiceException e) {
                        if (e.code() == ErrorCode.SOURCE_UNAVAILABLE) {
                            throw e;
                        }
                        problems.add(e.getMessage() + ".");
                    }
                });
        if (!unreadable.isEmpty()) {
            problems.add("Sluice's Kafka user lacks the ACL Read on the topics %s%s. Grant it, or exclude them."
                    .formatted(
                            String.join(
                                    ", ", unreadable.stream().limit(MAX_NAMES).toList()),
                            unreadable.size() > MAX_NAMES ? " and " + (unreadable.size() - MAX_NAMES) + " more" : ""));
        }
    }

    /** Tells a cluster with no topics from one that hides them all: only the second refuses a name that is not in use. */
    private boolean mayDescribeUnknownTopics() {
        try {
            var unused = cluster.snapshot("sluice-check");
            return true;
        } catch (SluiceException e) {
            return e.code() != ErrorCode.SOURCE_REFUSED;
        }
    }
}
