package io.sluice.tests;

import static io.sluice.sandbox.HBaseSandbox.row;
import static io.sluice.server.StockDriver.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.StockDriver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SQL on a real HBase, through a gateway process and the stock driver. */
@Timeout(120)
class HBaseSqlTest {
    private static final String NAME = Sandbox.uniqueName("sql");
    private static final byte[] FAMILY = Bytes.toBytes("d");
    private static final int USERS = 2000;
    private static final String SCHEMAS = """
            schemas:
              kafka: {type: kafka, bootstrap-servers: '%2$s', tables: {visits: {topic: %1$s}}}
              hbase:
                type: hbase
                zookeeper: %3$s
                tables:
                  bins:
                    table: %1$s_bins
                    columns:
                      - {name: txt, cell: "d:txt", type: INTEGER, encoding: text}
                      - {name: raw, cell: "d:raw", type: INTEGER, encoding: binary}
                      - {name: wrong, cell: "d:txt", type: INTEGER, encoding: binary}
                      - {name: box, cell: "d:box", schema-file: box.proto}
                  slow: {table: %1$s_slow}
                  moving: {table: %1$s_moving}
                  wide:
                    table: %1$s_wide
                    columns:
                      - {name: n, cell: "d:n", type: INTEGER, encoding: text}
                      - {name: g, cell: "d:g", type: INTEGER, encoding: text}
                  texts: {table: %1$s_texts}
                  numbers: {table: %1$s_numbers, key: [{name: id, type: BIGINT, encoding: binary}]}
                  salted: {table: %1$s_salted, salt: {buckets: 4}, key: [{name: id, type: BIGINT, encoding: binary}]}
                  paths: {table: %1$s_paths, key: [{name: site, type: VARCHAR, delimiter: "\\0"}, {name: n, type: VARCHAR}]}
                  pairs:
                    table: %1$s_pairs
                    key: [{name: site, type: VARCHAR, delimiter: "\\0"}, {name: id, type: BIGINT, encoding: binary}]
            """;

    @TempDir
    static Path directory;

    private static HBaseSandbox hbase;
    private static GatewayProcess gateway;
    private Connection connection;

    @BeforeAll
    static void start() throws Exception {
        hbase = HBaseSandbox.shared();
        create(
                "bins",
                Stream.of("5", "13", "1234")
                        .map(text -> row("r" + text, "d:txt", text, "d:raw", "\0\0\0\7", "d:box", "\10\5")));
        create("slow", keys(0, 5000).stream().map(key -> row(key, "d:x", "")));
        create("moving", IntStream.range(100, 400).mapToObj(n -> row("" + n, "d:x", "x".repeat(2000))));
        create(
                "wide",
                keys(0, 10_000).stream().map(key -> row(key, "d:n", key, "d:g", "" + Integer.parseInt(key) % 2)));
        create(
                "paths",
                Stream.of("a\0009", "b\0001", "b\0002", "b\0003", "c\0000").map(key -> row(key, "d:x", "")));
        createUsers("texts", id -> Bytes.toBytes("" + id));
        createUsers("numbers", id -> Bytes.toBytes((long) id));
        createUsers("salted", id -> Bytes.add(new byte[] {(byte) (id & 3)}, Bytes.toBytes((long) id)));
        createUsers("pairs", id -> Bytes.add(Bytes.toBytes("s" + (id & 1) + "\0"), Bytes.toBytes((long) id)));
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(NAME, 1);
        kafka.produce(
                NAME,
                Stream.concat(
                                IntStream.of(-3, 8, 8, 99_999)
                                        .mapToObj(id ->
                                                "{\"n\":%d,\"txt\":\"%1$d\",\"site\":\"s%d\"}".formatted(id, id & 1)),
                                Stream.of("{}"))
                        .toArray(String[]::new));
        Files.writeString(directory.resolve("box.proto"), "syntax = 'proto3'; message Box { int32 w = 1; }");
        Files.writeString(
                directory.resolve("sluice.yaml"), SCHEMAS.formatted(NAME, kafka.bootstrapServers(), hbase.zookeeper()));
        gateway = new GatewayProcess(
                directory, "--config", directory.resolve("sluice.yaml").toString());
    }

    private static void create(String table, Stream<Put> rows) {
        hbase.createTable(NAME + "_" + table);
        hbase.put(NAME + "_" + table, rows);
    }

    private static void createUsers(String table, IntFunction<byte[]> key) {
        create(
                table,
                IntStream.range(-USERS / 2, USERS / 2)
                        .mapToObj(id -> new Put(key.apply(id))
                                .addColumn(FAMILY, Bytes.toBytes("name"), Bytes.toBytes("user " + id))));
    }

    private static List<String> keys(int from, int to) {
        return IntStream.range(from, to).mapToObj("%04d"::formatted).toList();
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = StockDriver.V1_28_PROTOBUF.connect(gateway.address());
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void numbersAreReadOnlyInTheirDeclaredEncoding() throws SQLException {
        assertThat(query("SELECT SUM(txt), SUM(raw) FROM hbase.bins")).containsExactly("1252,21");
        assertThat(query("SELECT txt FROM hbase.bins WHERE txt > 9")).containsExactlyInAnyOrder("13", "1234");
        assertThatThrownBy(() -> query("SELECT SUM(wrong), SUM(raw) FROM hbase.bins"))
                .hasMessageContainingAll("'r13'", "d:txt", "2 bytes");
    }

    @Test
    void documentsAndUnmappedCellsCanBeNamed() throws SQLException {
        assertThat(query("SELECT b.box.w, \"d:txt\" FROM hbase.bins b WHERE \"d:txt\" = '13'"))
                .containsExactly("5,13");
    }

    @Test
    void cellsShowsEachCellWithItsVersion() throws SQLException {
        hbase.put(NAME + "_bins", Stream.of(new Put(Bytes.toBytes("r5")).addColumn(FAMILY, FAMILY, 42, FAMILY)));
        assertThat(query("SELECT qualifier FROM TABLE(hbase.cells('bins')) WHERE rowkey = 'r5'"))
                .containsExactly("box", "d", "raw", "txt");
        assertThat(query("SELECT rowkey, family, value_text FROM TABLE(hbase.cells('bins')) WHERE version = 42"))
                .containsExactly("r5,d,d");
    }

    @Test
    void aClientMayPausePastTheScannerLease() throws Exception {
        Paused all = new Paused(connection, "SELECT rowkey FROM hbase.slow");
        Paused limited = new Paused(connection, "SELECT rowkey FROM hbase.slow LIMIT 300");
        Thread.sleep(20_000);
        assertThat(all.finish()).containsExactlyElementsOf(keys(0, 5000));
        assertThat(limited.finish()).hasSize(300).doesNotHaveDuplicates();
    }

    @Test
    void aSplitUnderALiveClientRepeatsNothing() throws Exception {
        String groups = "SELECT g, COUNT(*), SUM(n) FROM hbase.wide GROUP BY g";
        assertThat(query(groups)).containsExactlyInAnyOrder("0,5000,24995000", "1,5000,25000000");
        Paused paused = new Paused(connection, "SELECT rowkey FROM hbase.wide");
        try (Admin admin = hbase.connection().getAdmin()) {
            admin.split(TableName.valueOf(NAME + "_wide"), Bytes.toBytes("5000"));
        }
        String regions = "SELECT start_key FROM system.regions WHERE table_name = '" + NAME + "_wide'";
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(query(regions)).containsExactlyInAnyOrder("", "5000"));
        assertThat(paused.finish()).containsExactlyElementsOf(keys(0, 10_000));
        assertThat(query(groups)).containsExactlyInAnyOrder("0,5000,24995000", "1,5000,25000000");
    }

    @Test
    void anExpiredResultIsNotRunAgainOnChangedRows() throws Exception {
        Path file = Files.writeString(
                directory.resolve("brief.yaml"),
                "server: {cursor-timeout: 2s}\n" + Files.readString(directory.resolve("sluice.yaml")));
        try (GatewayProcess brief = new GatewayProcess(directory, "--config", file.toString());
                Connection client = StockDriver.V1_28_PROTOBUF.connect(brief.address())) {
            // Keys alone fit the first frame. With the cell, the server still holds rows when the result expires.
            Paused keys = new Paused(client, "SELECT rowkey FROM hbase.moving");
            Paused cells = new Paused(client, "SELECT rowkey, x, x, x, x FROM hbase.moving");
            // This one runs until it expires, which is after the others.
            client.createStatement().executeQuery("SELECT a.rowkey FROM hbase.slow a, hbase.slow b");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> rows(client, "SELECT id FROM system.queries WHERE state = 'running'")
                                    .size()
                            == 1);
            hbase.put(NAME + "_moving", Stream.of(row("000", "d:x", "")));
            assertThat(keys.finish())
                    .containsExactlyElementsOf(IntStream.range(100, 400)
                            .mapToObj(Integer::toString)
                            .toList());
            assertThatThrownBy(cells::finish).hasMessageContaining("The result expired");
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            texts,   u.rowkey = v.txt
            texts,   u.rowkey = CAST(v.n AS VARCHAR)
            numbers, u.id = v.n
            numbers, u.id = CAST(v.txt AS INTEGER)
            numbers, CAST(u.id AS VARCHAR) = v.txt
            salted,  u.id = v.n
            pairs,   u.site = v.site AND u.id = v.n
            """)
    void aJoinOnTheKeyGetsOnlyItsRows(String table, String condition) throws SQLException {
        String join = "SELECT v.n, u.name FROM kafka.visits v JOIN hbase." + table + " u ON " + condition;
        assertLooksUp(join, "-3,user -3", "8,user 8", "8,user 8");
        assertLooksUp(
                join.replace("JOIN", "LEFT JOIN"), "-3,user -3", "8,user 8", "8,user 8", "99999,null", "null,null");
    }

    private void assertLooksUp(String sql, String... expected) throws SQLException {
        execute("SET pushdown = on");
        assertThat(explain(sql)).contains("Lookup join");
        assertThat(query(sql)).containsExactlyInAnyOrder(expected);
        assertThat(rowsRead(sql)).as("five visits and two users").isEqualTo(5 + 2);
        execute("SET pushdown = off");
        assertThat(query(sql)).containsExactlyInAnyOrder(expected);
        assertThat(rowsRead(sql)).isEqualTo(5 + USERS);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            texts,   rowkey
            texts,   rowkey DESC
            numbers, id
            numbers, id DESC
            pairs,   site DESC
            """)
    void orderByTheKeyNeedsNoSort(String table, String order) throws SQLException {
        String sql = "SELECT " + order.replace(" DESC", "") + " FROM hbase." + table + " ORDER BY " + order;
        assertThat(explain(sql)).doesNotContain("Sort");
        List<String> inKeyOrder = query(sql);
        execute("SET pushdown = off");
        assertThat(explain(sql)).contains("Sort");
        assertThat(inKeyOrder).hasSize(USERS).isEqualTo(query(sql));
    }

    @Test
    void aKeyPartWithOneValueNeedsNoSort() throws SQLException {
        String sql = "SELECT n FROM hbase.paths WHERE site = 'b' ORDER BY n DESC LIMIT 2";
        assertThat(explain(sql)).doesNotContain("Sort", "Top").contains("limit 2");
        assertThat(query(sql)).containsExactly("3", "2");
    }

    private List<String> query(String sql) throws SQLException {
        return rows(connection, sql);
    }

    private String explain(String sql) throws SQLException {
        return String.join("\n", query("EXPLAIN " + sql));
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private int rowsRead(String sql) throws SQLException {
        try (PreparedStatement latest = connection.prepareStatement(
                "SELECT rows_read FROM system.queries q WHERE q.sql = ? ORDER BY started DESC LIMIT 1")) {
            latest.setString(1, sql);
            return Integer.parseInt(rows(latest.executeQuery()).get(0));
        }
    }

    /** A result of which 150 rows have been read. */
    private static final class Paused {
        private final ResultSet result;
        private final List<String> keys = new ArrayList<>();

        Paused(Connection connection, String sql) throws SQLException {
            result = connection.createStatement().executeQuery(sql);
            while (keys.size() < 150 && result.next()) {
                keys.add(result.getString(1));
            }
        }

        List<String> finish() throws SQLException {
            while (result.next()) {
                keys.add(result.getString(1));
            }
            return keys;
        }
    }
}
