package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.SluiceException;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.config.Configuration;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CREATE and DROP on real stores, with no logins. */
class DefinitionsTest {
    private static final String NAME = Sandbox.uniqueName("defined");
    private static LocalEngine engine;

    @BeforeAll
    static void start(@TempDir Path directory) {
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(NAME, 1);
        kafka.createTopic(NAME + "_hidden", 1);
        kafka.produce(NAME, "{\"id\":1,\"value\":\"a\"}", "{\"id\":2,\"value\":\"b\"}");
        engine = new LocalEngine(
                """
                server: {data-dir: "%s"}
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: %s
                    writable: true
                    include: ["$N*"]
                    exclude: [$N_hidden]
                    tables: {orders: {topic: $N}}
                    views: {configured: SELECT id FROM orders}
                  hbase: {type: hbase, zookeeper: "%s", writable: true}
                  frozen: {type: kafka, bootstrap-servers: %2$s, include: ["$N*"]}
                """.formatted(
                        directory,
                        kafka.bootstrapServers(),
                        HBaseSandbox.shared().zookeeper()).replace("$N", NAME));
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static List<String> run(String sql) {
        return engine.rows(sql.replace("$N", NAME));
    }

    private static void assertRefused(String sql, String... words) {
        assertThatThrownBy(() -> run(sql)).isInstanceOf(SluiceException.class).hasMessageContainingAll(words);
    }

    @Test
    void aMappingNeedsNoWritableSchemaAndItsDropKeepsTheData() {
        run(
                "CREATE TABLE frozen.mapped (id VARCHAR, value VARCHAR) WITH (topic = '$N', key.format = 'text', max_timestamp_skew = '1m');");
        assertThat(run("SELECT id || value FROM frozen.mapped")).containsExactly("1a", "2b");
        run("CREATE TABLE IF NOT EXISTS frozen.MAPPED (other INT)");
        String statement = String.join("\n", run("SHOW CREATE TABLE frozen.mapped"));
        run("DROP TABLE frozen.Mapped");
        assertRefused("SELECT id || value FROM frozen.mapped", "There is no table");
        run(statement);
        assertThat(run("SHOW CREATE TABLE frozen.mapped"))
                .isEqualTo(statement.lines().toList());
        assertThat(run("SELECT id || value FROM frozen.mapped")).containsExactly("1a", "2b");
    }

    @Test
    void tablesAreMadeFromQueriesAcrossStores() {
        run("CREATE TABLE hbase.$N_rows (id BIGINT PRIMARY KEY, text VARCHAR) AS SELECT id, value FROM kafka.orders");
        run("CREATE TABLE $N_copy WITH (partitions = 1) AS SELECT id * 10 AS id, text FROM hbase.$N_rows");
        assertThat(run("SELECT id, text FROM $N_copy ORDER BY id")).containsExactly("10,a", "20,b");
        run("DROP TABLE $N_copy");
        assertThat(run("SELECT COUNT(*) FROM $N_copy")).containsExactly("2");
        run("CREATE TABLE $N_copy (text VARCHAR)");
        assertRefused("SELECT id FROM $N_copy", "id");
    }

    @Test
    void aFailedQueryLeavesNoDefinition() {
        assertRefused(
                "CREATE TABLE failed WITH (topic = '$N_failed') AS SELECT 1 / (id - 2) AS n FROM orders",
                "zero",
                "kafka.failed is not defined");
        assertThat(run("SHOW TABLES")).doesNotContain("failed", NAME + "_failed");
        run("CREATE TABLE failed WITH (topic = '$N_failed') AS SELECT id FROM orders");
        run("CREATE TABLE IF NOT EXISTS failed AS SELECT 3 AS id");
        assertThat(run("SHOW WARNINGS")).singleElement().asString().contains("no rows were written");
        assertThat(run("SELECT id FROM failed")).containsExactlyInAnyOrder("1", "2");
        assertRefused("CREATE TABLE frozen.$N_new (id INT)", "writable", "is not defined");
        assertThat(run("SHOW TABLES FROM frozen")).doesNotContain(NAME + "_new");
    }

    @Test
    void anHBaseTableIsDefinedAgainOverItsData() {
        String create =
                "CREATE TABLE hbase.$N_again (id INT PRIMARY KEY, v BIGINT) WITH (ttl = '1d', salt.buckets = 2)";
        assertRefused(
                create.replace("BIGINT", "INT") + " AS SELECT 1, CAST(value AS INT) FROM kafka.orders",
                "is not defined");
        run(create + " AS VALUES (1, 2)");
        String shown = String.join("\n", run("SHOW CREATE TABLE hbase.$N_again"));
        assertThat(shown).contains("cell = 'd:v'", "encoding = 'ordered'");
        for (String again : List.of(create, shown)) {
            run("DROP TABLE hbase.$N_again");
            assertRefused(again.replace("BIGINT", "DOUBLE"), "holds v as BIGINT");
            run(again);
            assertThat(run("SELECT id, v FROM hbase.$N_again")).containsExactly("1,2");
        }
        run("DROP TABLE hbase.$N_again");
        assertRefused("CREATE TABLE hbase.$N_again (id INT PRIMARY KEY)", "was made with the row key (id) with salt");
        assertRefused(create.replace("PRIMARY KEY", "PRIMARY KEY WITH (descending = true)"), "does not store id");
        assertRefused(create.replace("v BIGINT", "w BIGINT"), "w BIGINT WITH (cell = 'd:w', encoding = 'binary')");
    }

    @Test
    void copiesOfATopicKeepKeysTimesAndDeletions() {
        run("CREATE TABLE $N_log (_key BIGINT, v INT) WITH (partitions = 5, compacted = true)");
        run("CREATE TABLE newest WITH (topic = '$N_log', mode = 'latest')");
        run("INSERT INTO newest (_key, v, _partition) VALUES (9, 1, 4), (10, 2, 4), (11, 3, 4)");
        run("INSERT INTO $N_log (_key, _tombstone, _partition) VALUES (11, TRUE, 4)");
        assertRefused("INSERT INTO $N_log (_key, v, _tombstone) VALUES (9, 1, TRUE)", "must be NULL");
        assertThat(run("SELECT MAX(_key) FROM newest")).containsExactly("10");

        run("CREATE TABLE $N_all AS SELECT * FROM $N_log");
        assertThat(run("SELECT _key, v, _timestamp FROM $N_all"))
                .containsExactlyInAnyOrderElementsOf(run("SELECT _key, v, _timestamp FROM $N_log"));
        run("CREATE TABLE $N_state WITH (mode = 'latest') AS SELECT * FROM $N_log");
        assertThat(run("SELECT _key, v FROM $N_state")).containsExactlyInAnyOrder("9,1", "10,2");
        run(
                "CREATE TABLE $N_placed WITH (mode = 'latest') AS SELECT _key, v, _partition, _tombstone FROM $N_log ORDER BY _offset");
        assertThat(run("SELECT _key, _partition FROM $N_placed")).containsExactlyInAnyOrder("9,4", "10,4");
    }

    @Test
    void aCopyKeepsFieldsThatHaveNoColumn() {
        KafkaSandbox.shared().createTopic(NAME + "_odd", 1);
        KafkaSandbox.shared().produce(NAME + "_odd", "{\"n\":1,\"\":2}");
        run("CREATE TABLE $N_odd_copy AS SELECT * FROM $N_odd");
        assertThat(run("SELECT n, _value FROM $N_odd_copy")).containsExactly("1,{\"n\":1,\"\":2}");
    }

    @Test
    void aTopicOfTextNeedsNoColumns() {
        run("CREATE TABLE $N_text WITH (format = 'text')");
        run("INSERT INTO $N_text VALUES ('started')");
        assertThat(run("SELECT _value FROM $N_text")).containsExactly("started");
    }

    @Test
    void unnamedColumnsTakePostgresNames() {
        run("CREATE VIEW IF NOT EXISTS counted AS SELECT COUNT(*), MAX(id) FROM orders");
        run("CREATE VIEW IF NOT EXISTS counted AS SELECT 1 AS other");
        assertThat(run("SELECT \"count\", \"max\" FROM counted")).containsExactly("2,2");
    }

    @Test
    void aViewKeepsItsSchemaAndItsColumns() {
        run("CREATE VIEW base AS SELECT id FROM orders");
        run("CREATE VIEW hbase.starred (n) AS SELECT * FROM base ORDER BY id DESC -- newest first");
        assertThat(run("SELECT * FROM hbase.starred")).containsExactly("2", "1");
        run("CREATE OR REPLACE VIEW base AS SELECT value, id + 1 AS id FROM orders");
        assertThat(run("SELECT * FROM hbase.starred")).containsExactly("3", "2");
        assertThat(
                        run(
                                "SELECT column_name FROM information_schema.columns WHERE table_schema = 'hbase' AND table_name = 'starred'"))
                .containsExactly("n");
        assertThat(run("SELECT relkind FROM pg_class WHERE relname = 'starred'"))
                .containsExactly("v");
        assertRefused("CREATE OR REPLACE VIEW base AS SELECT value FROM orders", "must keep its columns [value, id]");
        assertRefused("CREATE OR REPLACE VIEW base AS SELECT n AS id FROM hbase.starred", "would read itself");
        assertRefused("CREATE OR REPLACE VIEW base AS SELECT id FROM base", "would read itself");
        assertRefused("DROP VIEW base", "is read by hbase.starred");
        assertRefused("DROP TABLE base", "Use DROP VIEW");
        run("DROP VIEW base CASCADE");
        assertThat(run("SELECT relkind FROM pg_class WHERE relname = 'starred'"))
                .isEmpty();
        run("DROP VIEW IF EXISTS base");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            AS VALUES (1, ';')                                              | 1,;
            AS SELECT COUNT(*), MAX(id) + 1 AS n FROM orders;; /* done */   | 2,3
            (a, b) AS SELECT id, id FROM orders WHERE id = 1                | 1,1
            AS WITH w AS (SELECT id FROM configured) SELECT MAX(id) FROM w  | 2
            AS (SELECT 1 AS "a""b", 2 AS A, 3 AS a)                         | 1,2,3
            AS SELECT * FROM (SELECT value, _offset FROM orders) LIMIT 1    | a,0
            AS SELECT COUNT(*) FROM TABLE(latest('orders'))                 | 0
            """)
    void viewsTakeAnyQuery(String rest, String row) {
        run("CREATE OR REPLACE VIEW anything " + rest);
        assertThat(run("SELECT * FROM anything")).containsExactly(row);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            CREATE TABLE ORDERS (id INT)                                        | configuration file
            CREATE OR REPLACE VIEW configured AS SELECT 1                       | configuration file
            CREATE VIEW $N AS SELECT 1                                          | name of stored data
            CREATE TABLE $N WITH (topic = '$N_other')                           | name of stored data
            DROP TABLE orders                                                   | configuration file
            DROP TABLE $N                                                       | never data
            DROP VIEW nothing                                                   | There is no view 'nothing'
            CREATE TABLE t WITH (topic = '$N_typo')                             | list the table's columns
            CREATE TABLE t (id INT) WITH (topic = '$N_hidden')                  | exclude
            CREATE TABLE t WITH (topic = '$N') AS SELECT 1 AS n                 | INSERT adds to it
            CREATE TABLE t WITH (topic = '$N', schema_file = 'a.avsc')          | cannot name a file
            CREATE TABLE t WITH (topic = '$N', format = '${HOME}')              | '${HOME}'
            CREATE TABLE t WITH (topic = '$N', csv = (delimeter = ';'))         | nearest valid key is delimiter
            CREATE TABLE t WITH (topic = '$N', topic = 'b')                     | given twice
            CREATE TABLE t (id INT, id INT)                                     | Two columns
            CREATE TABLE t (id VARCHAR(3))                                      | with no length
            CREATE TABLE t (id INT, PRIMARY KEY (di))                           | no column
            CREATE TABLE a-b (id INT)                                           | double quotes
            CREATE VIEW system.v AS SELECT 1                                    | Nothing can be defined
            CREATE VIEW v AS SELECT id FROM orders WHERE id = ?                 | parameters
            CREATE VIEW v AS SELECT STREAM id FROM orders                       | never ends
            CREATE VIEW v AS SELECT nope FROM orders                            | column 25
            CREATE VIEW v AS SELECT id, id FROM orders                          | Two columns
            CREATE VIEW v AS SELECT id + 1 FROM orders                          | Give it one with AS
            CREATE TABLE t AS SELECT MAX(id), MAX(value) FROM orders            | Two columns are named 'max'
            CREATE TABLE hbase.$N_a (id INT PRIMARY KEY, a ARRAY<INT>)          | cannot hold an ARRAY
            CREATE TABLE $N_t WITH (compacted = true) AS SELECT * FROM orders WHERE id = 1 | deleted keys
            CREATE VIEW v (a, b) AS SELECT 1                                    | names 2 columns
            CREATE VIEW v AS SELECT 1; SELECT 2                                 | one statement
            CREATE VIEW v AS DELETE FROM orders                                 | followed by a query
            CREATE INDEX i ON orders (id)                                       | CREATE INDEX is not supported
            """)
    void refusalsSayWhy(String sql, String reason) {
        assertRefused(sql, reason);
    }

    @Test
    void theFlagMakesBothStoresWritable() {
        for (boolean writable : List.of(true, false)) {
            assertThat(Configuration.ofFlags("127.0.0.1:9092", null, "127.0.0.1:2181", null, null, writable)
                            .schemas()
                            .values())
                    .extracting("settings.writable")
                    .containsExactly(writable, writable);
        }
    }

    @Test
    void aLongDefinitionIsRefused() {
        assertRefused("CREATE VIEW v AS SELECT '" + "x".repeat(100_000) + "'", "at most 100000 characters");
    }
}
