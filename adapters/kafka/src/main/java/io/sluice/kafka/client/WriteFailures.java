package io.sluice.kafka.client;

import com.google.common.base.Throwables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;

/** Words the failures of a transaction for users. */
final class WriteFailures {
    private static final String REPLICAS = "transaction.state.log.replication.factor";

    private final Cluster cluster;
    private final WriteSettings settings;

    WriteFailures(Cluster cluster, WriteSettings settings) {
        this.cluster = cluster;
        this.settings = settings;
    }

    SluiceException ofStart(Throwable thrown, TopicId topic) {
        if (has(thrown, TimeoutException.class)) {
            return failure(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    topic,
                    cluster.settings + " did not start a transaction in time. "
                            + tooFewBrokers()
                                    .orElse(
                                            "Its topic __transaction_state must be available. A cluster of under three brokers needs a lower "
                                                    + REPLICAS + " and transaction.state.log.min.isr"),
                    thrown);
        }
        if (cluster.failures.rootMessage(thrown).contains("transaction.max.timeout.ms")) {
            return failure(
                    ErrorCode.INVALID_CONFIGURATION,
                    topic,
                    "the schema's transaction-timeout is longer than the brokers' transaction.max.timeout.ms",
                    thrown);
        }
        return ofSend(thrown, topic);
    }

    SluiceException ofSend(Throwable thrown, TopicId topic) {
        String said = cluster.failures.rootMessage(thrown);
        if (has(thrown, TransactionalIdAuthorizationException.class)) {
            return failure(
                    ErrorCode.SOURCE_REFUSED,
                    topic,
                    "Sluice's Kafka user needs the ACL Write on the transactional ids with the prefix '%s'"
                            .formatted(settings.idPrefix()),
                    thrown);
        }
        if (has(thrown, TopicAuthorizationException.class)) {
            return failure(
                    ErrorCode.SOURCE_REFUSED, topic, "Sluice's Kafka user needs the ACL Write on the topic", thrown);
        }
        if (has(thrown, RecordTooLargeException.class) || has(thrown, RecordBatchTooLargeException.class)) {
            return failure(
                    ErrorCode.LIMIT_EXCEEDED,
                    topic,
                    "a record is larger than the topic's max.message.bytes or the property max.request.size (" + said
                            + ")",
                    thrown);
        }
        if (has(thrown, InvalidTimestampException.class)) {
            return failure(
                    ErrorCode.OUT_OF_RANGE,
                    topic,
                    "a _timestamp is further from now than the topic's message.timestamp.before.max.ms or message.timestamp.after.max.ms allows",
                    thrown);
        }
        if (has(thrown, InvalidRecordException.class) || said.contains("invalid records")) {
            return failure(ErrorCode.INVALID_ARGUMENT, topic, "Kafka refused a record (" + said + ")", thrown);
        }
        if (has(thrown, ProducerFencedException.class) || has(thrown, InvalidProducerEpochException.class)) {
            return failure(ErrorCode.SOURCE_UNAVAILABLE, topic, "Kafka aborted the transaction (" + said + ")", thrown);
        }
        if (has(thrown, TimeoutException.class)) {
            checkIsSame(topic);
            return failure(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    topic,
                    cluster.settings
                            + " did not take the records in time. Each partition needs a leader and min.insync.replicas: see system.partitions",
                    thrown);
        }
        return cluster.failures.of(cause(thrown, AuthenticationException.class).orElse(thrown), writing(topic));
    }

    SluiceException ofCommit(Throwable thrown) {
        return new SluiceException(
                ErrorCode.OUTCOME_UNKNOWN,
                "%s did not confirm the commit (%s). Either all rows are written or none: look before you write them again"
                        .formatted(cluster.settings, cluster.failures.rootMessage(thrown)),
                thrown);
    }

    SluiceException ofExpiry() {
        return new SluiceException(
                ErrorCode.LIMIT_EXCEEDED,
                "The write was aborted after %d ms, because its open transaction holds back the topic's other readers. Write fewer rows with each statement, or raise the schema's transaction-timeout"
                        .formatted(settings.transactionTimeout().toMillis()));
    }

    /** Records that went to a topic which is gone must not be reported as written. */
    void checkIsSame(TopicId topic) {
        if (!cluster.exists(topic, Cluster.LAST_ID_CHECK_AGE)) {
            throw new SluiceException(
                    ErrorCode.DATA_LOST, "Topic '" + topic.name() + "' was deleted while the statement was writing it");
        }
    }

    /** Empty also if the brokers do not tell. */
    private Optional<String> tooFewBrokers() {
        try {
            Collection<Node> brokers =
                    cluster.await(cluster.admin().describeCluster().nodes(), "list the brokers");
            ConfigResource broker = new ConfigResource(
                    ConfigResource.Type.BROKER, brokers.iterator().next().idString());
            return cluster
                    .await(cluster.admin().describeConfigs(List.of(broker)).all(), "read a broker's settings")
                    .values()
                    .stream()
                    .flatMap(config -> Optional.ofNullable(config.get(REPLICAS)).map(ConfigEntry::value).stream())
                    .filter(replicas -> Integer.parseInt(replicas) > brokers.size())
                    .map(replicas ->
                            "It cannot make its topic __transaction_state with %s replicas. Set %s and transaction.state.log.min.isr to at most %d, the number of its brokers"
                                    .formatted(replicas, REPLICAS, brokers.size()))
                    .findFirst();
        } catch (SluiceException e) {
            return Optional.empty();
        }
    }

    private static boolean has(Throwable thrown, Class<? extends Throwable> type) {
        return cause(thrown, type).isPresent();
    }

    private static Optional<Throwable> cause(Throwable thrown, Class<? extends Throwable> type) {
        return Throwables.getCausalChain(thrown).stream()
                .filter(type::isInstance)
                .findFirst();
    }

    private static String writing(TopicId topic) {
        return "write to topic '" + topic.name() + "'";
    }

    private static SluiceException failure(ErrorCode code, TopicId topic, String reason, Throwable cause) {
        return new SluiceException(code, "Cannot " + writing(topic) + ": " + reason, cause);
    }
}
