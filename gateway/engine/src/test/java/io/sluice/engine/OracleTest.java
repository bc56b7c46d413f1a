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
            return comparable(Results.rows(session, sql), sql);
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
