package io.sluice.engine;

import static io.sluice.engine.MemorySource.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WritesTest {
    private final KeyedSource keyed = new KeyedSource(false, "id BIGINT", "value VARCHAR", "n INTEGER");
    private final KeyedSource log = new KeyedSource(true, "id BIGINT", "value VARCHAR", "n INTEGER");
    private final KeyedSource typed = new KeyedSource(
            false,
            "id BIGINT",
            "tiny TINYINT",
            "price DECIMAL(5,2)",
            "d DOUBLE",
            "r REAL",
            "day DATE",
            "clock TIME",
            "at TIMESTAMP",
            "yes BOOLEAN",
            "bytes VARBINARY",
            "words VARCHAR",
            "numbers INTEGER ARRAY",
            "place ROW(x INTEGER, y VARCHAR)",
            "tags MAP<VARCHAR, INTEGER>");
    private final Engine engine = new Engine(
            Map.of("keyed", keyed, "log", log, "typed", typed),
            Map.of("keyed", Map.of("v", "SELECT * FROM t")),
            EngineOptions.defaults("keyed"));
    private final Session session = engine.openSession(Principal.ANONYMOUS);

    @AfterEach
    void close() {
        assertThat(engine.reservedBytes()).isZero();
        engine.close();
    }

    private long write(String sql, Object... parameters) {
        return session.execute(sql, row(parameters), OptionalLong.empty()).updateCount();
    }

    private String failure(String sql, Object... parameters) {
        SluiceException failure = catchThrowableOfType(SluiceException.class, () -> write(sql, parameters));
        assertThat(failure).as(sql).isNotNull();
        return failure.code().sqlState() + " " + failure.getMessage();
    }

    private Object value(String sql) {
        try (Query query = session.execute(sql, List.of(), OptionalLong.empty())) {
            return query.poll(Duration.ofMinutes(1)).column(0).get(0);
        }
    }

    private BatchOutcome batch(String... statements) {
        return session.executeBatch(
                Stream.of(statements).map(sql -> new BatchEntry(sql, List.of())).toList(), query -> {});
    }

    private BatchOutcome batchOfKeys(String sql, Object... keys) {
        return session.executeBatch(
                Stream.of(keys).map(key -> new BatchEntry(sql, row(key))).toList(), query -> {});
    }

    @Test
    void writesEachKind() {
        assertThat(write("INSERT INTO t VALUES (1, 'a', 10), (2, UPPER(?), ? + 1), (?, NULL, -3)", "b", 19, 3))
                .isEqualTo(3);
        assertThat(write("UPSERT INTO Keyed.T (N, id) VALUES (11, 1)")).isOne();
        assertThat(write("UPDATE t AS x SET value = x.value || ?, n = ? WHERE id = 2", "!", "21"))
                .isOne();
        assertThat(write("DELETE FROM t WHERE t.n < (SELECT MIN(n) + 1 FROM t)"))
                .isOne();
        assertThat(write("INSERT INTO log.t (id, value) (SELECT id * 10, n FROM t)"))
                .isEqualTo(2);
        assertThat(write("UPDATE t SET n = $1 WHERE id > $1", 5)).isZero();
        assertThat(keyed.rows.values()).containsExactly(row(1L, "a", 11L), row(2L, "B!", 21L));
        assertThat(log.rows.values()).containsExactly(row(10L, "11", null), row(20L, "21", null));
        assertThat(session.writesSoFar()).isEqualTo(5);
        assertThat(value("SELECT SUM(rows_written) FROM system.queries")).hasToString("8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tiny    | 127.0                                | 127
            tiny    | ' 12 '                               | 12
            tiny    | 128                                  | 22003
            tiny    | 1.5                                  | 22003
            tiny    | 3e0 / 2                              | 22003
            tiny    | TRUE                                 | 42804
            tiny    | 'many'                               | 22018
            price   | 1.5                                  | 1.50
            price   | 0.1::double                          | 0.10
            price   | 1.005                                | 22003
            price   | '1.005'                              | 22003
            price   | 1000                                 | 22003
            price   | ROUND(1.005, 2)                      | 1.01
            price   | 'NaN'                                | 22003
            d       | 0.1                                  | 0.1
            d       | 0.10000000000000001                  | 0.1
            d       | '-Infinity'                          | -Infinity
            d       | 9007199254740993                     | 22003
            d       | 1e-400                               | 22003
            r       | 0.1::double                          | 0.1
            r       | 16777217                             | 22003
            r       | 0.123456789::double                  | 22003
            day     | TIMESTAMP '2024-02-29 00:00'         | 2024-02-29
            day     | TIMESTAMP '2024-02-29 00:01'         | 22003
            day     | '2024-02-29 10:00'                   | 22003
            day     | '2023-02-29'                         | 22018
            clock   | '2024-02-29 10:00'                   | 22003
            clock   | '10:00:00.0001'                      | 22003
            at      | '2024-02-29T10:00:00.123000+01:00'   | 2024-02-29 09:00:00.123
            at      | '2024-02-29 10:00:00.1234'           | 22003
            at      | TIMESTAMP '2024-02-29 10:00:00.1234' | 22003
            at      | '2024-02-29 10:00:00.1234'::timestamp | 22003
            at      | 5                                    | 42804
            yes     | 'yes'                                | true
            bytes   | '\\x6869'                            | hi
            bytes   | X'6869'                              | hi
            words   | 1.50                                 | 1.50
            numbers | ARRAY[1, NULL]                       | [1,null]
            numbers | ARRAY[]                              | []
            numbers | '{1,NULL}'                           | [1,null]
            numbers | ARRAY[1.5]                           | 22003
            numbers | '[1, 2]'                             | [1,2]
            numbers | '[1, 2] 3'                           | 22018
            place   | ROW(1, 'a')                          | "{""x"":1,""y"":""a""}"
            place   | CAST(ROW('a', 1) AS ROW(y VARCHAR, x BIGINT)) | "{""x"":1,""y"":""a""}"
            place   | "'{""y"": ""a""}'"                   | "{""x"":null,""y"":""a""}"
            place   | "'{""z"": 1}'"                       | 42703
            place   | ROW(1, 'a', 2)                       | 42804
            tags    | MAP['a', 1]                          | "{""a"":1}"
            """)
    void storesAValueExactlyOrRefusesIt(String column, String value, String expected) {
        for (String form :
                List.of("UPSERT INTO typed.t (id, \"%s\") VALUES (1, %s)", "UPDATE typed.t SET \"%s\" = %s")) {
            write("DELETE FROM typed.t");
            write("INSERT INTO typed.t (id) VALUES (1)");
            String sql = String.format(form, column, value);
            boolean isRefused = expected.matches("[24]2[0-9]{3}");
            if (isRefused) {
                assertThat(failure(sql)).startsWith(expected).contains("column " + column);
            } else {
                write(sql);
            }
            assertThat(value("SELECT CAST(\"" + column + "\" AS VARCHAR) FROM typed.t"))
                    .isEqualTo(isRefused ? null : expected);
        }
    }

    @Test
    void refusesParametersAndSelectedValuesThatWouldBeCut() {
        LocalDateTime fine = LocalDateTime.of(2024, 1, 1, 0, 0, 0, 1000);
        assertThat(failure("INSERT INTO typed.t (id, \"at\") VALUES (1, ?)", fine))
                .contains("finer than");
        assertThat(failure("INSERT INTO typed.t (id, price) VALUES (1, ?)", 0.125))
                .startsWith("22003");
        assertThat(failure("INSERT INTO typed.t (id, price) SELECT 1, 0.125")).startsWith("22003");
        assertThat(failure("INSERT INTO typed.t (id, price) SELECT 1, ?", "0.125"))
                .startsWith("22003");
        assertThat(typed.rows).isEmpty();
    }

    @Test
    void rowsOfValuesDoNotShareAType() {
        write("INSERT INTO t (id) VALUES (9007199254740993), (1e0), ('7'), (1 + 1)");
        assertThat(keyed.rows.keySet()).containsExactly(1L, 2L, 7L, 9007199254740993L);
    }

    @Test
    void takesManyRowsOfValues() {
        assertThat(write(IntStream.range(0, 20_000)
                        .mapToObj(
                                id -> "(" + id + ", " + (id % 50 == 0 ? "LOWER('A" + id + "')" : "'a" + id + "'") + ")")
                        .collect(Collectors.joining(",", "INSERT INTO t (id, value) VALUES ", ""))))
                .isEqualTo(20_000);
        assertThat(keyed.rows.values()).allMatch(row -> row.get(1).equals("a" + row.get(0)));
    }

    @Test
    void neverReadsItsOwnRows() {
        write("INSERT INTO t (id) VALUES (1), (2)");
        assertThat(write("INSERT INTO t (id) SELECT id + 2 FROM t")).isEqualTo(2);
        assertThat(write("INSERT INTO t (id) SELECT id + 4 FROM v")).isEqualTo(4);
    }

    @Test
    void aFailureSaysWhatWasWritten() {
        assertThat(failure("INSERT INTO t (id) VALUES (1), (2), (1)"))
                .isEqualTo("23505 The key 1 exists. 2 rows were written to keyed, and not taken back");
        assertThat(session.writesSoFar()).isOne();
        assertThat(failure("INSERT INTO log.t (id) VALUES (1), (2), (1)")).endsWith("Nothing was written");
        assertThat(session.writesSoFar()).isOne();
        assertThat(log.rows).isEmpty();
    }

    @Test
    void aBatchIsOneWrite() {
        assertThat(batchOfKeys("INSERT INTO log.t (id) VALUES (?)", 1, 2L, "3"))
                .isEqualTo(new BatchOutcome(List.of(1L, 1L, 1L), null));
        assertThat(log.writeCalls).isOne();
        assertThat(batchOfKeys("INSERT INTO t (id) VALUES (?)", 1, 2.5).failure())
                .hasMessageStartingWith("Entry 2 of the batch: In the column id");
        assertThat(keyed.rows).isEmpty();
        BatchOutcome failed = batch("INSERT INTO log.t (id) VALUES (4)", "INSERT INTO log.t (id, n) VALUES (1, 1)");
        assertThat(failed.counts()).isEmpty();
        assertThat(batch("INSERT INTO log.t (id) VALUES (4)", "INSRT INTO log.t (id) VALUES (5)")
                        .failure())
                .hasMessageContaining("Entry 2");
        assertThat(batch("INSERT INTO log.t (id) VALUES (4)", "SELECT 1").failure())
                .hasMessageContaining("result");
        assertThat(batch("INSERT INTO log.t (id) VALUES (4)", "DELETE FROM log.t")
                        .failure())
                .hasMessageContaining("one by one");
        assertThat(log.rows).hasSize(3);
        assertThat(batchOfKeys("DELETE FROM log.t WHERE id = ?", 1, 9, 2.5, 2).counts())
                .containsExactly(1L, 0L, 0L, 1L);
    }

    @Test
    void laterStatementsOfABatchSeeEarlierOnes() {
        BatchOutcome outcome = batch(
                "INSERT INTO t VALUES (1, 'a', 1)",
                "UPDATE t SET n = n + 1",
                "SET cache = off",
                "INSERT INTO t (id) VALUES ((SELECT MAX(n) FROM t))",
                "INSERT INTO t (id, n) VALUES (1, 1)");
        assertThat(outcome.counts()).containsExactly(1L, 1L, 0L, 1L);
        assertThat(outcome.failure().code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
        assertThat(keyed.rows.keySet()).containsExactly(1L, 2L);
    }

    @Test
    void startsAgainAfterAConflict() {
        write("INSERT INTO t VALUES (1, 'a', 1)");
        keyed.conflictsToCome.set(3);
        assertThat(write("UPDATE t SET n = n + 1")).isOne();
        assertThat(value("SELECT n FROM t")).isEqualTo(2L);
    }

    @Test
    void aCancelThatComesTooLateDoesNotHideTheWrite() {
        Query query = session.execute(
                "INSERT INTO log.t (id) VALUES (1)",
                List.of(),
                OptionalLong.empty(),
                running -> log.beforeCommit = running::close);
        assertThat(query.updateCount()).isOne();
        assertThat(value("SELECT state FROM system.queries WHERE rows_written = 1"))
                .isEqualTo("finished");
    }

    @Test
    void describingOrExplainingWritesNothing() {
        assertThat(session.describe("UPDATE t SET value = ? WHERE id = ?"))
                .isEqualTo(
                        new Description(List.of(), List.of(DataType.VARCHAR, DataType.BIGINT), StatementKind.UPDATE));
        assertThat(value("EXPLAIN INSERT INTO t (id) VALUES (1)")).isEqualTo("Insert: keyed.t [id], 1 row");
        assertThat(failure("EXPLAIN ANALYZE INSERT INTO t (id) VALUES (1)")).startsWith("0A000");
        session.set("transaction_read_only", "on");
        assertThat(failure("INSERT INTO t (id) VALUES (1)")).startsWith("25006");
        assertThat(keyed.rows).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            INSERT INTO t VALUES (1)                                | 1 value, but the statement fills [id, value, n]
            INSERT INTO t (id, ID) VALUES (1, 2)                    | named twice
            INSERT INTO t (id, valu) VALUES (1, 2)                  | Did you mean
            INSERT INTO t (id) VALUES (DEFAULT)                     | Leave the column out
            INSERT INTO t (id) VALUES (n)                           | 'n' not found
            INSERT INTO t (id) VALUES (1) ON CONFLICT DO NOTHING    | Use UPSERT
            INSERT INTO t (id) VALUES (1) RETURNING id              | RETURNING is not supported
            DELETE FROM t RETURNING id                              | RETURNING is not supported
            UPDATE t SET n = 1 FROM v                               | subquery
            UPDATE t SET t.n = 1                                    | without its table
            INSERT INTO v (id) VALUES (1)                           | is a view
            DELETE FROM system.queries                              | can only be read
            DELETE FROM pg_catalog.pg_class                         | can only be read
            DELETE FROM u                                           | There is no table
            WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x      | Put WITH before the SELECT
            TRUNCATE TABLE t                                        | Use DELETE
            """)
    void saysWhyItRefuses(String sql, String reason) {
        assertThatThrownBy(() -> write(sql)).hasMessageContaining(reason);
    }

    @Test
    void takesParametersInRowsOfAnArray() {
        write("INSERT INTO t (id, value) VALUES (1, ARRAY[ROW(?, ?), ROW('b', ?)])", "a", 1, 2);
        assertThat(value("SELECT value FROM t").toString()).matches(".*a.*:1}.*b.*:2}]");
        assertThat(session.describe("SELECT ARRAY[ROW(?, ROW(?, 1))], MAP['k', ROW(?, 1)]")
                        .parameters())
                .hasSize(3);
    }

    @Test
    void aHoppingWindowHasNoNameOfItsOwn() {
        String hop = "(t.\"at\", INTERVAL '1' MINUTE, INTERVAL '2' MINUTE)";
        session.followPostgres();
        assertThat(session.describe("SELECT HOP_START" + hop + ", SUM(id) FROM typed.t GROUP BY HOP" + hop)
                        .columns())
                .extracting(ResultColumn::name)
                .containsExactly("hop_start", "sum");
    }
}
