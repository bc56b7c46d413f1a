package io.sluice.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import io.sluice.api.write.TableSketch;
import io.sluice.kafka.client.TopicFacts;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DefinerTest extends WritingTestBase {
    private TableSketch sketch(Map<String, Object> options, String... columns) {
        return new TableSketch(
                topic,
                Stream.of(columns)
                        .map(column -> column.split(" ", 2))
                        .map(parts -> new TableSketch.Field(parts[0], DataType.parse(parts[1]), Map.of()))
                        .toList(),
                List.of(),
                options);
    }

    private static TableConfiguration entry(String yaml) {
        return configuration("{bootstrap-servers: unused, tables: {t: " + yaml + "}}")
                .tables()
                .get("t");
    }

    @Test
    void columnsAndOptionsBecomeAnEntry() {
        TopicDefiner definer = new TopicDefiner(source());
        assertThat(definer.entryOf(
                        sketch(
                                Map.of("mode", "latest", "partitions", "3"),
                                "_key BIGINT",
                                "n INTEGER",
                                "_timestamp TIMESTAMP"),
                        true))
                .isEqualTo(Map.of(
                        "topic",
                        topic,
                        "mode",
                        "latest",
                        "format",
                        "json",
                        "key",
                        Map.of("format", "text", "type", "BIGINT"),
                        "columns",
                        List.of(Map.of("name", "n", "type", "INTEGER"))));
        assertThat(definer.entryOf(sketch(Map.of(), "_value_bytes VARBINARY"), true))
                .isEqualTo(Map.of("topic", topic, "format", "bytes"));
        assertThat(definer.entryOf(sketch(Map.of("topic", "a.b")), false)).isEqualTo(Map.of("topic", "a.b"));
    }

    @Test
    void noOptionNamesAFileOrAHiddenTopic() {
        TopicDefiner definer = new TopicDefiner(source("exclude: ['secret*']"));
        for (Map<String, Object> options : List.<Map<String, Object>>of(
                Map.of("schema-file", "a.avsc"), Map.of("key", Map.of("schema-file", "a.avsc")))) {
            failure(ErrorCode.NOT_SUPPORTED, () -> definer.entryOf(sketch(options), true));
        }
        for (String hidden : List.of("secrets", "__consumer_offsets")) {
            failure(ErrorCode.ACCESS_DENIED, () -> definer.entryOf(sketch(Map.of("topic", hidden)), false));
        }
        Map.of(
                        "schemaFile",
                        "a",
                        "cleanup.policy",
                        "compact",
                        "partitions",
                        "0",
                        "retention",
                        "7",
                        "compacted",
                        "yes",
                        "topic",
                        "a b")
                .forEach((option, value) -> assertThat(failure(
                                ErrorCode.INVALID_ARGUMENT, () -> definer.entryOf(sketch(Map.of(option, value)), true)))
                        .contains(option));
        assertThat(failure(ErrorCode.INVALID_ARGUMENT, () -> definer.entryOf(sketch(Map.of("partitions", "1")), false)))
                .contains("new topic");
        failure(ErrorCode.INVALID_ARGUMENT, () -> definer.entryOf(sketch(Map.of(), "_offset BIGINT"), true));
    }

    @Test
    void aNewTopicCanBeWrittenAtOnce() {
        KafkaSource source = source("writable: true");
        TopicDefiner definer = new TopicDefiner(source);
        TableSketch sketch = sketch(Map.of("mode", "latest", "partitions", "3", "retention", "2h"));
        TableConfiguration entry = entry("{mode: latest, columns: [{name: n, type: BIGINT}]}");
        failure(ErrorCode.READ_ONLY, () -> new TopicDefiner(source()).create(sketch, entry));
        failure(ErrorCode.INVALID_CONFIGURATION, () -> definer.create(sketch, entry("{format: avro}")));
        failure(ErrorCode.INVALID_ARGUMENT, () -> definer.create(sketch(Map.of("replication-factor", "5")), entry));
        assertThat(definer.exists(topic)).isFalse();

        definer.define(Map.of(topic, entry));
        definer.create(sketch, entry);
        insert(source, "_key n", row("a", 1L), row("a", 2L));

        assertThat(rows(table(source), "n")).isEqualTo("[[2]]");
        TopicFacts facts = TopicFacts.of(source.cluster, topic);
        assertThat(facts.partitions()).isEqualTo(3);
        assertThat(facts.settings().get("cleanup.policy").value()).isEqualTo("compact,delete");
        assertThat(facts.limit("retention.ms")).isEqualTo(7_200_000);
        failure(ErrorCode.ALREADY_EXISTS, () -> definer.create(sketch, entry));
    }

    @Test
    void definedTablesComeChangeAndGo() {
        createNumbered(1);
        KafkaSource source = source("exclude: [secret]", "tables: {filed: {topic: " + topic + "}}");
        TableConfiguration text = entry("{format: text, topic: " + topic + "}");
        assertThat(source.tableNames()).doesNotContain("mine");

        source.define(Map.of("mine", text, "filed", text, "leak", entry("{topic: secret}")));
        Table first = source.table("mine").orElseThrow();
        assertThat(source.tableNames()).contains("mine").doesNotContain("leak");
        assertThat(source.mappings()).isEqualTo(Map.of("mine", topic, "filed", topic));
        assertThat(shown(first)).startsWith("_value");
        assertThat(shown(source.table("filed").orElseThrow())).startsWith("n");

        source.define(Map.of("mine", text, "other", text));
        assertThat(source.table("mine")).containsSame(first);
        source.define(Map.of("mine", entry("{topic: " + topic + "}")));
        assertThat(rows(source.table("mine").orElseThrow(), "n")).isEqualTo("[[0]]");
        source.define(Map.of());
        assertThat(source.table("mine")).isEmpty();
        assertThat(source.mappings()).containsOnlyKeys("filed");
    }
}
