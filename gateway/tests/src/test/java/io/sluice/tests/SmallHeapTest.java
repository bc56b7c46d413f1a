package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The short form of {@code ./sluice bench slow-client}. */
class SmallHeapTest {
    private static final int ROWS = 500_000;
    private static final String FILLER = "x".repeat(1000);

    @Test
    @Timeout(180)
    void streamsTwiceItsHeapToAClientThatPauses(@TempDir Path directory) throws Exception {
        KafkaSandbox kafka = KafkaSandbox.shared();
        String topic = Sandbox.uniqueName("large");
        kafka.createTopic(topic, 4);
        kafka.produce(IntStream.range(0, ROWS)
                .mapToObj(n -> KafkaSandbox.record(topic, null, "{\"n\":" + n + ",\"filler\":\"" + FILLER + "\"}")));
        try (GatewayProcess gateway = new GatewayProcess(directory, "--kafka", kafka.bootstrapServers());
                Connection connection = StockDriver.V1_28_PROTOBUF.connect(gateway.address())) {
            ResultSet result = connection.createStatement().executeQuery("SELECT n, filler FROM " + topic);
            // Long enough for a scan that nothing holds back to read the whole topic.
            Thread.sleep(5000);
            BitSet seen = new BitSet();
            int rows = 0;
            for (; result.next(); rows++) {
                seen.set(result.getInt(1));
                assertThat(result.getString(2)).isEqualTo(FILLER);
            }
            assertThat(rows).isEqualTo(seen.cardinality()).isEqualTo(ROWS);
        } finally {
            kafka.admin().deleteTopics(List.of(topic)).all().get();
        }
    }
}
