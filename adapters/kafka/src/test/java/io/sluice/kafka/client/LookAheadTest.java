package io.sluice.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The sight of a topic's id that a stream renews beside its polls. */
class LookAheadTest {
    private static final KafkaSandbox KAFKA = KafkaSandbox.shared();
    private static final Duration ANY_AGE = Duration.ofDays(1);

    @Test
    void aTopicThatWasMadeAgainIsKnownWithoutAnotherRequest() throws Exception {
        String name = Sandbox.uniqueName("ahead");
        KAFKA.createTopic(name, 1);
        try (Cluster cluster = new Cluster(new ClientSettings(
                KAFKA.bootstrapServers(), name, Map.of(), Duration.ofSeconds(20), OptionalLong.empty()))) {
            TopicId first = cluster.identify(name, Duration.ZERO);
            KAFKA.admin().deleteTopics(List.of(name)).all().get();
            KAFKA.createTopic(name, 2);
            cluster.lookAhead(name, ANY_AGE).get();
            assertThat(cluster.identify(name, ANY_AGE)).isEqualTo(first);

            cluster.lookAhead(name, Duration.ZERO).get();
            assertThat(cluster.countPartitions(name, ANY_AGE)).isEqualTo(2);
            assertThatThrownBy(() -> cluster.confirm(first, ANY_AGE)).hasMessageContaining("was deleted");
        }
    }
}
