package io.sluice.faults;

import io.sluice.sandbox.Node;
import java.time.Duration;
import java.util.Locale;

/** What differs between the two stores, for scenarios that treat them alike. */
enum Store {
    KAFKA("Kafka", "bootstrap-servers", Duration.ofSeconds(5), "id"),
    HBASE("HBase", "zookeeper", Duration.ofSeconds(10), "serial");

    final String title;
    final String schema;
    final String addressKey;
    final Duration defaultTimeout;
    final String idColumn;

    Store(String title, String addressKey, Duration defaultTimeout, String idColumn) {
        this.title = title;
        this.schema = title.toLowerCase(Locale.ROOT);
        this.addressKey = addressKey;
        this.defaultTimeout = defaultTimeout;
        this.idColumn = idColumn;
    }

    Store other() {
        return this == KAFKA ? HBASE : KAFKA;
    }

    String address(World world) {
        return this == KAFKA ? world.kafka().bootstrapServers() : world.hbase().zookeeper();
    }

    Node node(World world) {
        return this == KAFKA ? world.kafka().node() : world.hbase().node();
    }

    /** The first rows of a table that {@link Rows} has filled, or all of them. */
    Query scan(String table, int rows) {
        return new Query("SELECT %s AS id, payload FROM %s".formatted(idColumn, table), Checksum.ofRows(0, rows));
    }

    /** Rows of {@code events} in a schema, by their keys or offsets. Both ends are multiples of three. */
    Query range(String schemaName, int from, int to) {
        String condition = this == KAFKA
                ? "_offset >= %d AND _offset < %d".formatted(from / World.PARTITIONS, to / World.PARTITIONS)
                : "rowkey >= '%s' AND rowkey < '%s'".formatted(Rows.id(from), Rows.id(to));
        return new Query(
                "SELECT %s AS id, payload FROM %s.events WHERE %s".formatted(idColumn, schemaName, condition),
                Checksum.ofRows(from, to));
    }

    Query lookup(int row) {
        String condition = this == KAFKA
                ? "_partition = %d AND _offset = %d".formatted(row % World.PARTITIONS, row / World.PARTITIONS)
                : "rowkey = '%s'".formatted(Rows.id(row));
        return new Query(
                "SELECT %s AS id, payload FROM %s.events WHERE %s".formatted(idColumn, schema, condition),
                Checksum.ofRows(row, row + 1));
    }
}
