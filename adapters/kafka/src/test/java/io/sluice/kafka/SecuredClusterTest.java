package io.sluice.kafka;

import static io.sluice.kafka.SecuredBroker.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.write.TableSketch;
import io.sluice.api.write.Writing;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import io.sluice.sandbox.KafkaSandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The users {@code reader} and {@code CN=certified} hold the one ACL Read on the topics, and {@code guest} none. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecuredClusterTest extends WritingTestBase {
    private static final String MODULES = "org.apache.kafka.common.security.";
    private static final String PLAIN = MODULES + "plain.PlainLoginModule";

    private static SecuredBroker secured;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        secured = new SecuredBroker(directory);
        get(secured.kafka
                .admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                        "reader", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), PASSWORD)))
                .all());
        grant("reader", AclOperation.READ, ResourceType.TOPIC, "topic");
        grant("CN=certified", AclOperation.READ, ResourceType.TOPIC, "topic");
    }

    @AfterAll
    static void stop() throws Exception {
        secured.close();
    }

    @Override
    KafkaSandbox broker() {
        return secured.kafka;
    }

    @Override
    String plainAddress() {
        return secured.address("BROKER");
    }

    @BeforeEach
    void fillTopic() {
        create("{\"n\":1}");
    }

    @Test
    void readsWithPlainScramAndOauth() {
        assertReads(plain("reader", PASSWORD));
        assertReads(source(sasl("SCRAM-SHA-512", login(MODULES + "scram.ScramLoginModule", "reader", PASSWORD))));
        assertReads(source(
                sasl("OAUTHBEARER", MODULES + "oauthbearer.OAuthBearerLoginModule required;"),
                "  sasl.login.callback.handler.class: " + MODULES + "oauthbearer.OAuthBearerLoginCallbackHandler",
                "  sasl.oauthbearer.token.endpoint.url: " + secured.oauthUrl("token"),
                "  sasl.oauthbearer.client.credentials.client.id: reader",
                "  sasl.oauthbearer.client.credentials.client.secret: " + PASSWORD));
    }

    @Test
    void readsWithAClientCertificate() {
        assertReads(sourceAt(secured.address("MUTUAL"), tls("SSL"), store("keystore")));
    }

    @Test
    void loadsAnyLoginModuleOnTheClassPath() {
        assertReads(source(sasl("PLAIN", login(OwnLoginModule.class.getName(), "reader", PASSWORD))));
        assertThat(source(sasl("PLAIN", login("MissingModule", "reader", PASSWORD)))
                        .check())
                .singleElement()
                .asString()
                .contains("MissingModule");
    }

    @Test
    void saysThatAPasswordIsWrongOrACertificateUnknown() {
        assertThat(failure(ErrorCode.SOURCE_REFUSED, plain("reader", "hunter2")::tableNames))
                .contains("Invalid username or password")
                .doesNotContain("hunter2");
        assertThat(sourceAt(secured.address("MUTUAL"), "properties: {security.protocol: SSL}")
                        .check())
                .singleElement()
                .asString()
                .contains("authentication", "certification path");
    }

    @Test
    void namesEachMissingAcl() {
        assertThat(plain("guest", PASSWORD).check())
                .singleElement()
                .asString()
                .contains("sees no topics", "Describe and Read");
        assertThat(plain("guest", PASSWORD, "tables: {" + topic + ": {}}").check())
                .singleElement()
                .asString()
                .contains(topic, "Describe and Read");

        grant("guest", AclOperation.DESCRIBE, ResourceType.TOPIC, topic);
        KafkaSource source = plain("guest", PASSWORD);
        // Listing needs no Read, because it samples nothing.
        assertThat(source.tableNames()).containsExactly(topic);
        assertThat(source.check()).singleElement().asString().contains("lacks the ACL Read", topic);
        assertThat(failure(ErrorCode.SOURCE_REFUSED, () -> table(source))).contains(topic, "Read");
    }

    @Test
    void showsTheLagOfTheGroupsThatItMayDescribe() {
        get(kafka.admin()
                .alterConsumerGroupOffsets(topic, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0)))
                .all());
        Table lag = plain("reader", PASSWORD).systemTables().get("consumer_lag");
        assertThat(rows(lag, "lag")).isEqualTo("[]");
        grant("reader", AclOperation.DESCRIBE, ResourceType.GROUP, topic);
        assertThat(rows(lag, "lag")).isEqualTo("[[1]]");
    }

    @Test
    void namesAnAdvertisedAddressThatItCannotReach() {
        assertThat(sourceAt(secured.address("ASTRAY")).check())
                .singleElement()
                .asString()
                .contains("Broker 1 advertises", secured.deadAddress());
    }

    @Test
    @Order(1)
    void saysWhyASingleBrokerStartsNoTransaction() {
        KafkaSource source = sourceAt(plainAddress(), "writable: true", "properties: {max.block.ms: 500}");
        assertThat(failure(ErrorCode.SOURCE_UNAVAILABLE, () -> insert(source, "n", row(2L))))
                .contains("transaction.state.log.replication.factor", "at most 1");
    }

    @Test
    void namesEachAclThatAWriteLacks() {
        allowTransactions();
        KafkaSource source = plain("reader", PASSWORD, "writable: true", "transactional-id-prefix: " + topic);
        assertThat(failure(ErrorCode.SOURCE_REFUSED, () -> insert(source, "n", row(2L))))
                .contains("Write on the transactional ids", topic)
                .doesNotContain(PASSWORD);
        grant("reader", AclOperation.WRITE, ResourceType.TRANSACTIONAL_ID, topic);
        assertThat(failure(ErrorCode.SOURCE_REFUSED, () -> insert(source, "n", row(2L))))
                .contains("Write on the topic");
        grant("reader", AclOperation.WRITE, ResourceType.TOPIC, topic);
        insert(source, "n", row(3L));
        assertThat(failure(ErrorCode.SOURCE_REFUSED, () -> insert(source, "_timestamp", row(2L))))
                .contains("DescribeConfigs");
        assertThat(values()).containsExactly("{\"n\":1}", "{\"n\":3}");

        TableSketch sketch = new TableSketch(topic + "-new", List.of(), List.of(), Map.of());
        assertThat(failure(
                        ErrorCode.SOURCE_REFUSED,
                        () -> new TopicDefiner(source).create(sketch, TableConfiguration.DEFAULT)))
                .contains("ACL Create");
    }

    @Test
    void aLostReplyWritesNoRowTwiceAndAnUnconfirmedCommitIsSaidToBeUnknown() {
        allowTransactions();
        KafkaSource source = sourceAt(secured.address("RELAYED"), "writable: true");
        for (ApiKeys kind : List.of(ApiKeys.PRODUCE, ApiKeys.END_TXN)) {
            secured.relay.loseReplies(kind, 1);
            insert(source, "n", row((long) kind.id));
            assertThat(secured.relay.hasLostAll()).isTrue();
        }
        assertThat(rows(table(source), "n")).isEqualTo("[[1], [0], [26]]");

        KafkaSource hasty = sourceAt(secured.address("RELAYED"), "writable: true", "properties: {max.block.ms: 1000}");
        secured.relay.loseReplies(ApiKeys.END_TXN, Integer.MAX_VALUE);
        try (Writing writing = hasty.startWriting(new TestContext())) {
            write(writing, inserting(hasty, "n"), List.of(row(7L)));
            assertThat(failure(ErrorCode.OUTCOME_UNKNOWN, writing::commit)).contains("all rows are written or none");
            assertThat(List.of(writing.rowsWritten(), writing.rowsInDoubt())).containsExactly(0L, 1L);
        }
        secured.relay.loseReplies(ApiKeys.END_TXN, 0);
        insert(hasty, "n", row(8L));
        assertThat(rows(table(source), "n")).isEqualTo("[[1], [0], [26], [7], [8]]");
    }

    private void allowTransactions() {
        String log = "__transaction_state";
        if (!get(kafka.admin()
                        .listTopics(new ListTopicsOptions().listInternal(true))
                        .names())
                .contains(log)) {
            kafka.createTopic(log, 1);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aScanFailsWhenTheClusterGoesDown() {
        Table table = table(sourceAt(secured.address("BROKER"), "timeout: PT2S"));
        ScanRequest request = Scans.request(table, Constraint.ALL, "n");
        TestContext context = new TestContext();
        try (SplitReader reader = table.open(table.splits(request, context).get(0), request, context)) {
            kafka.close();
            assertThat(failure(ErrorCode.SOURCE_UNAVAILABLE, () -> eventually(() -> reader.next() == null)))
                    .contains(topic, "did not answer");
        }
    }

    private void assertReads(KafkaSource source) {
        assertThat(source.check()).isEmpty();
        assertThat(rows(
                        table(source),
                        where(
                                "_timestamp",
                                Scans.rows(table(source), "_timestamp").get(0).get(0)),
                        "n"))
                .isEqualTo("[[1]]");
        assertThat(rows(source.systemTables().get("partitions"), "topic")).contains(topic);
    }

    private KafkaSource plain(String user, String password, String... lines) {
        return source(sasl("PLAIN", login(PLAIN, user, password)), String.join("\n", lines));
    }

    private static String login(String module, String user, String password) {
        return "%s required username=\"%s\" password=\"%s\";".formatted(module, user, password);
    }

    private static String sasl(String mechanism, String jaas) {
        return "%s\n  sasl.mechanism: %s\n  sasl.jaas.config: '%s'".formatted(tls("SASL_SSL"), mechanism, jaas);
    }

    private static String tls(String protocol) {
        return "timeout: PT20S\nproperties:\n  security.protocol: " + protocol + "\n" + store("truststore");
    }

    private static String store(String kind) {
        return "  ssl.%1$s.location: %2$s\n  ssl.%1$s.password: %3$s".formatted(kind, secured.keyStore, PASSWORD);
    }

    private static void grant(String user, AclOperation operation, ResourceType type, String prefix) {
        AclBinding acl = new AclBinding(
                new ResourcePattern(type, prefix, PatternType.PREFIXED),
                new AccessControlEntry("User:" + user, "*", operation, AclPermissionType.ALLOW));
        get(secured.kafka.admin().createAcls(List.of(acl)).all());
        eventually(() -> !get(secured.kafka.admin().describeAcls(acl.toFilter()).values())
                .isEmpty());
    }
}
