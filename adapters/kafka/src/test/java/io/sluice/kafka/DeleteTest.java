package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.DataCache;
import io.sluice.conformance.TestContext;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteTest extends WritingTestBase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyGetsATombstoneInEachPartitionThatHoldsIt(boolean hasCache) {
        kafka.createTopic(topic, 4, Map.of("cleanup.policy", "compact"));
        long soon = System.currentTimeMillis() + 600_000;
        produce(
                record(0, soon, "a", "{\"n\":1}"),
                record(1, soon + 1, "a", "{\"n\":2}"),
                record(2, 5, "a", "{\"n\":0}"),
                record(2, 6, "a", null),
                record(3, 5, "b", "{\"n\":3}"));
        KafkaSource source = writable("{mode: latest}");
        TestContext context = new TestContext(2, false, hasCache ? new DataCache(64 << 20) : DataCache.NONE);

        assertThat(delete(source, where("_key", "a"), context)).isEqualTo(1);

        assertThat(rows(table(source), "_key", "n")).isEqualTo("[[b, 3]]");
        assertThat(committed())
                .filteredOn(record -> record.value() == null)
                .map(record -> record.partition() + ":" + text(record.key()))
                .containsExactly("0:a", "1:a", "2:a");
    }

    @Test
    void aTombstoneHasTheBytesOfItsKeyHoweverThatIsWritten() {
        kafka.createTopic(topic, 1, Map.of("cleanup.policy", "compact"));
        produce(record(0, 1, "{ \"id\" : 1 }", "{}"), record(0, 1, "{\"id\":1}", "{}"));
        KafkaSource source = source("writable: true");

        assertThat(delete(source, Constraint.ALL, new TestContext())).isEqualTo(2);
        assertThat(delete(source, Constraint.ALL, new TestContext())).isZero();

        assertThat(committed())
                .filteredOn(record -> record.value() == null)
                .map(record -> text(record.key()))
                .containsExactly("{ \"id\" : 1 }", "{\"id\":1}");
    }
}
