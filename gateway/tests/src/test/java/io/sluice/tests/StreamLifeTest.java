package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Permit;
import io.sluice.engine.Principal;
import io.sluice.engine.Restriction;
import io.sluice.engine.Session;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.sandbox.StoreOptions;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What ends a stream and what does not: grants, limits and outages. */
class StreamLifeTest {
    private static final KafkaSandbox KAFKA = KafkaSandbox.shared();

    private final String topic = Sandbox.uniqueName("life");
    private volatile List<Permit> granted = List.of(Permit.FULL);

    private final AccessPolicy policy = new AccessPolicy() {
        @Override
        public boolean maySeeSchema(Principal principal, String schema) {
            return true;
        }

        @Override
        public List<Permit> permits(Principal principal, Resource table) {
            return granted;
        }

        @Override
        public boolean isAdministrator(Principal principal) {
            return false;
        }
    };

    /** With memory for the fewest streams, and one place for large queries. */
    private Engine engine(KafkaSandbox kafka) {
        String yaml = "schemas: {kafka: {type: kafka, bootstrap-servers: '%s', timeout: 2s, tables: {t: {topic: %s}}}}";
        Source source = Configuration.parse(
                        Path.of("sluice.yaml"), yaml.formatted(kafka.bootstrapServers(), topic), Map.of())
                .schemas()
                .get("kafka")
                .create("kafka");
        EngineOptions options = new EngineOptions(null, 2, 64 << 20, Duration.ofMinutes(1), policy);
        return new Engine(
                Map.of("kafka", source),
                Map.of(
                        "kafka",
                        Map.of(
                                "whole",
                                "SELECT id, card, _offset FROM t",
                                "later",
                                "SELECT id, card, _offset FROM t WHERE _offset >= 1")),
                options.with(options.spilling(), new EngineOptions.Queueing(1, 0)));
    }

    private static String order(int id, String tenant) {
        return "{\"id\":%d,\"tenant\":\"%s\",\"card\":\"4111\"}".formatted(id, tenant);
    }

    private static Permit rows(String filter) {
        return new Permit(List.of(new Restriction(filter, null, Map.of("card", "'***'"), true)));
    }

    @Test
    void grantsFilterAndMaskAStreamAndEndItWhenTheyNarrow() {
        KAFKA.createTopic(topic, 1);
        KAFKA.produce(topic, order(0, "eu"));
        try (Engine engine = engine(KAFKA)) {
            Session session = engine.openSession(new Principal("ana"));
            FollowedQuery whole = new FollowedQuery(session, "SELECT STREAM card FROM t");
            // Neither may the bound on offsets start the stream, nor may the time stand still.
            Permit own = rows("tenant = 'eu' AND _offset >= 0 AND _timestamp <= now()");
            granted = List.of(own);
            FollowedQuery live = new FollowedQuery(session, "SELECT STREAM id, card FROM t");
            FollowedQuery replay = new FollowedQuery(session, "SELECT STREAM id FROM t WHERE _offset >= 0");
            KAFKA.produce(topic, order(1, "us"), order(2, "eu"));
            assertThatThrownBy(() -> whole.take(1)).hasMessageContaining("a grant or a view");
            assertThat(live.take(1)).containsExactly("2,***");
            assertThat(replay.take(2)).containsExactly("0", "2");

            granted = List.of(own, rows("tenant = 'us'"));
            KAFKA.produce(topic, order(3, "eu"));
            assertThat(live.take(1)).containsExactly("3,***");

            granted = List.of();
            assertThat(live.failure().code()).isEqualTo(ErrorCode.ACCESS_DENIED);

            granted = List.of(rows("id > (SELECT MIN(id) FROM t)"));
            assertThatThrownBy(() -> session.describe("SELECT STREAM id FROM t"))
                    .hasMessageContaining("kafka.t cannot be followed");
        }
    }

    @Test
    void aViewMovesTheStartAndARowFilterOnItDoesNot() {
        KAFKA.createTopic(topic, 1);
        KAFKA.produce(topic, order(0, "eu"), order(1, "eu"));
        granted = List.of(rows("_offset >= 0"));
        try (Engine engine = engine(KAFKA)) {
            Session session = engine.openSession(new Principal("ana"));
            FollowedQuery live = new FollowedQuery(session, "SELECT STREAM id FROM whole");
            FollowedQuery replay = new FollowedQuery(session, "SELECT STREAM id FROM whole WHERE _offset >= 0");
            FollowedQuery later = new FollowedQuery(session, "SELECT STREAM id FROM later");
            KAFKA.produce(topic, order(2, "eu"));
            assertThat(live.take(1)).containsExactly("2");
            assertThat(replay.take(3)).containsExactly("0", "1", "2");
            assertThat(later.take(2)).containsExactly("1", "2");
        }
    }

    @Test
    void streamsHaveALimitOfTheirOwnAndNoPlaceInTheQueue() {
        int count = 60_000;
        KAFKA.createTopic(topic, 1);
        KAFKA.produce(IntStream.range(0, count).mapToObj(id -> KafkaSandbox.record(topic, null, order(id, "eu"))));
        try (Engine engine = engine(KAFKA)) {
            Session session = engine.openSession(new Principal("ana"));
            FollowedQuery large = new FollowedQuery(session, "SELECT STREAM id FROM t WHERE _offset >= 0");
            assertThat(large.take(count))
                    .isEqualTo(
                            IntStream.range(0, count).mapToObj(String::valueOf).toList());
            assertThat(new FollowedQuery(session, "SELECT COUNT(id) FROM t").toTheEnd())
                    .containsExactly("" + count);

            Supplier<FollowedQuery> another = () -> new FollowedQuery(session, "SELECT STREAM id FROM t");
            assertThat(Stream.generate(another).limit(3).toList()).hasSize(3);
            assertThatThrownBy(another::get).hasMessageContaining("4 open streams");
            large.close();
            FollowedQuery last = another.get();
            KAFKA.produce(topic, order(-1, "eu"));
            assertThat(last.take(1)).containsExactly("-1");
        }
    }

    @Test
    void aStreamOutlastsARestartOfItsBrokerAndItsTimeout(@TempDir Path disk) throws IOException {
        StoreOptions options;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket client = new ServerSocket(0, 1, loopback);
                ServerSocket controller = new ServerSocket(0, 1, loopback)) {
            String listener = "BROKER://127.0.0.1:" + client.getLocalPort();
            String voter = "127.0.0.1:" + controller.getLocalPort();
            options = StoreOptions.of(Map.of(
                    "listeners",
                    listener + ",CONTROLLER://" + voter,
                    "advertised.listeners",
                    listener,
                    "controller.quorum.voters",
                    "1@" + voter,
                    "log.dirs",
                    disk.toString(),
                    "broker.heartbeat.interval.ms",
                    "200",
                    "broker.session.timeout.ms",
                    "3000"));
        }
        KafkaSandbox first = KafkaSandbox.start(options);
        try (Engine engine = engine(first)) {
            FollowedQuery stream;
            try (first) {
                first.createTopic(topic, 1);
                first.produce(topic, order(0, "eu"));
                Session session = engine.openSession(new Principal("ana"));
                session.describe("SELECT STREAM id FROM t");
                session.set("query_timeout", "2s");
                stream = new FollowedQuery(session, "SELECT STREAM id FROM t");
                first.produce(topic, order(1, "eu"));
                assertThat(stream.take(1)).containsExactly("1");
            }
            try (KafkaSandbox second = KafkaSandbox.start(options)) {
                second.produce(topic, order(2, "eu"), order(3, "eu"));
                assertThat(stream.take(2)).containsExactly("2", "3");
            }
        }
    }
}
