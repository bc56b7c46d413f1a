package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.sluice.api.SluiceException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Seeded random queries give DuckDB's answers, with pushdown on and off, in memory and on disk. */
class OracleTest {
    private static final int QUERIES = Integer.getInteger("oracle.queries", 800);

    @Test
    void agreesWithDuckDb() throws SQLException {
        RandomQueries random = new RandomQueries(new Random(Long.getLong("oracle.seed", 1)));
        MemorySource source = new MemorySource();
        List<String> disagreements = new ArrayList<>();
        try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Engine engine = new Engine(Map.of("memory", source), EngineOptions.defaults(null));
                Engine spilling = new Engine(Map.of("memory", source), spillingAt(1));
                Engine partlySpilling = new Engine(Map.of("memory", source), spillingAt(6000));
                Session pushing = engine.openSession(Principal.ANONYMOUS);
                Session scanning = engine.openSession(Principal.ANONYMOUS)) {
            // DuckDB's optimizer sometimes moves a join's filter below a LIMIT, which changes the answer.
            try (PreparedStatement plain = oracle.prepareStatement("PRAGMA disable_optimizer")) {
                plain.execute();
            }
            int[] sizes = {3, 12, 70};
            for (int table = 0; table < sizes.length; table++) {
                List<List<Object>> rows = random.rows(sizes[table]);
                source.add("t" + table, RandomQueries.COLUMNS, rows);
                load(oracle, "t" + table, rows);
            }
            Session onDisk = spilling.openSession(Principal.ANONYMOUS);
            Session partlyOnDisk = partlySpilling.openSession(Principal.ANONYMOUS);
            Results.rows(scanning, "SET pushdown = off");
            for (int count = 0; count < QUERIES; count++) {
                String sql = random.query();
                List<String> expected = expected(oracle, sql);
                for (Session session : List.of(pushing, scanning, count % 2 == 0 ? onDisk : partlyOnDisk)) {
                    List<String> actual = actual(session, sql);
                    if (!actual.equals(expected)) {
                        disagreements.add(sql + "\n  " + difference(expected, actual));
                        break;
                    }
                }
            }
        }
        disagreements.sort(Comparator.comparingInt(String::length));
        assertThat(disagreements.stream().limit(12))
                .as("the shortest of %s", disagreements.size())
                .isEmpty();
    }

    @Test
    void agreesOnStatisticsWindowFramesAndCountedSets() throws SQLException {
        List<List<Object>> rows = new RandomQueries(new Random(1)).rows(700);
        MemorySource source = new MemorySource().add("t", RandomQueries.COLUMNS, rows);
        try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Engine engine = new Engine(Map.of("memory", source), spillingAt(6000));
                Session session = engine.openSession(Principal.ANONYMOUS)) {
            load(oracle, "t", rows);
            SoftAssertions softly = new SoftAssertions();
            for (String sql : listedQueries()) {
                List<String> expected = expected(oracle, sql);
                List<String> actual = actual(session, sql);
                softly.assertThat(actual.equals(expected))
                        .as(() -> sql + ": " + difference(expected, actual))
                        .isTrue();
            }
            softly.assertAll();
        }
    }

    private static List<String> listedQueries() {
        List<String> queries = new ArrayList<>();
        for (String call : List.of(
                "MEDIAN(k)",
                "PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY k DESC)",
                "PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY CAST(d AS DOUBLE)) FILTER (WHERE k > 9)",
                "PERCENTILE_DISC(0.3) WITHIN GROUP (ORDER BY d)",
                "PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY k) + PERCENTILE_DISC(1) WITHIN GROUP (ORDER BY k)",
                "MODE(CASE WHEN k % 3 = 0 THEN k ELSE -1 END)",
                "MODE() WITHIN GROUP (ORDER BY CASE WHEN k % 3 = 0 THEN k ELSE -1 END)",
                "COALESCE(COUNT_IF(d > 0), 0)",
                "ROUND(CORR(k, d), 6)",
                "ROUND(COVAR_POP(k, d), 4) + ROUND(COVAR_SAMP(d, k), 4)")) {
            queries.add("SELECT s, " + call + " FROM t GROUP BY s");
            queries.add("SELECT " + call + " FROM t WHERE k < -999");
        }
        for (String call : List.of(
                "SUM(d)",
                "COUNT(*)",
                "MIN(s)",
                "MAX(j)",
                "SUM(k * 0.5e0)",
                "MEDIAN(k)",
                "COALESCE(COUNT_IF(d > 0) OVER w, 0) + COUNT(i)",
                "COUNT(DISTINCT s)",
                "SUM(DISTINCT d)",
                "FIRST_VALUE(d IGNORE NULLS)",
                "LAST_VALUE(s IGNORE NULLS)",
                "NTH_VALUE(d, 3 IGNORE NULLS)")) {
            for (String frame : List.of(
                    "ROWS BETWEEN 150 PRECEDING AND 40 FOLLOWING",
                    "ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
                    "RANGE BETWEEN 30 PRECEDING AND 3 PRECEDING",
                    "ROWS UNBOUNDED PRECEDING")) {
                queries.add("SELECT k, " + call + " OVER w FROM t WINDOW w AS (PARTITION BY k % 2 ORDER BY k " + frame
                        + ")");
            }
        }
        queries.add(
                "SELECT k, LAG(d, 2 IGNORE NULLS) OVER (ORDER BY k), LEAD(s IGNORE NULLS) OVER (ORDER BY k) FROM t");
        for (String operation : List.of(" INTERSECT ALL ", " EXCEPT ALL ")) {
            String both = "SELECT i, s FROM t" + operation + "SELECT j, s FROM t WHERE k % 3 = 0";
            queries.add(both + operation + "SELECT i, s FROM t WHERE k % 5 = 0");
            queries.add("SELECT COUNT(*) FROM (" + both + ") u WHERE s > 'a'");
        }
        return queries;
    }

    private static EngineOptions spillingAt(long bytes) {
        EngineOptions.Spilling usual = EngineOptions.Spilling.DEFAULT;
        return EngineOptions.defaults(null)
                .with(
                        new EngineOptions.Spilling(usual.directory(), usual.diskBytes(), bytes),
                        EngineOptions.Queueing.DEFAULT);
    }

    private static String difference(List<String> expected, List<String> actual) {
        return expected.size() + " rows expected, " + actual.size() + " found; missing "
                + expected.stream()
                        .filter(row -> !actual.contains(row))
                        .limit(3)
                        .toList() + ", unexpected "
                + actual.stream()
                        .filter(row -> !expected.contains(row))
                        .limit(3)
                        .toList();
    }

    private static void load(Connection oracle, String table, List<List<Object>> rows) throws SQLException {
        try (PreparedStatement create = oracle.prepareStatement("CREATE TABLE " + table + " ("
                + String.join(", ", RandomQueries.COLUMNS).replace("*", "") + ")")) {
            create.execute();
        }
        try (PreparedStatement insert = oracle.prepareStatement("INSERT INTO " + table + " VALUES (?, ?, ?, ?, ?)")) {
            for (List<Object> row : rows) {
                for (int column = 0; column < row.size(); column++) {
                    insert.setObject(column + 1, row.get(column));
                }
                insert.execute();
            }
        }
    }

    private static List<String> expected(Connection oracle, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (PreparedStatement query = oracle.prepareStatement(sql);
                ResultSet result = query.executeQuery()) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
        }
        return comparable(rows, sql);
    }

    private static List<String> actual(Session session, String sql) {
        try {
            // The standard has this clause after the parenthesis, and DuckDB has it inside.
            return comparable(Results.rows(session, sql.replace(" IGNORE NULLS)", ") IGNORE NULLS")), sql);
        } catch (SluiceException e) {
            return List.of(e.getMessage());
        }
    }

    private static List<String> comparable(List<List<Object>> rows, String sql) {
        Stream<String> lines = rows.stream()
                .map(row -> Lists.transform(
                                row,
                                value -> value instanceof Number number
                                        ? new BigDecimal(number.toString())
                                                .setScale(10, RoundingMode.HALF_UP)
                                                .stripTrailingZeros()
                                                .toPlainString()
                                        : value)
                        .toString());
        return (sql.contains(" OFFSET ") ? lines : lines.sorted()).toList();
    }
}
