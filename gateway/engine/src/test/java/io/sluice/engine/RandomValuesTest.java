package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded random expressions over extreme values give DuckDB's answers, and fail where it does. */
class RandomValuesTest {
    private static final int EXPRESSIONS = Integer.getInteger("oracle.expressions", 600);
    private static final String FAILS = "fails";

    private final Random random = new Random(Long.getLong("oracle.seed", 1));

    @Test
    void agreesWithDuckDb() throws SQLException {
        List<String> disagreements = new ArrayList<>();
        try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
                Engine engine = new Engine(Map.of("memory", new MemorySource()), EngineOptions.defaults(null));
                Session session = engine.openSession(Principal.ANONYMOUS)) {
            // DuckDB's optimizer moves casts and constants across a comparison, which hides an overflow.
            try (Statement plain = oracle.createStatement()) {
                plain.execute("PRAGMA disable_optimizer");
            }
            for (int count = 0; count < EXPRESSIONS; count++) {
                String expression = any(integer(2), timestamp(2), date(2), text(2), condition());
                String sql = "SELECT CAST(" + expression + " AS VARCHAR)";
                String expected = expected(oracle, sql);
                String actual = actual(session, sql);
                if (!expected.equals(actual)) {
                    disagreements.add(expression + " is " + actual + ", not " + expected);
                }
            }
        }
        disagreements.sort(Comparator.comparingInt(String::length));
        assertThat(disagreements.stream().limit(12))
                .as("the shortest of %s", disagreements.size())
                .isEmpty();
    }

    private static String expected(Connection oracle, String sql) {
        try (Statement statement = oracle.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return result.next() ? String.valueOf(result.getString(1)) : "no row";
        } catch (SQLException e) {
            return e.getMessage().matches("(?s).*(Out of Range|Conversion) Error.*") ? FAILS : e.getMessage();
        }
    }

    private static String actual(Session session, String sql) {
        try {
            return String.valueOf(Results.rows(session, sql).get(0).get(0));
        } catch (SluiceException e) {
            return e.code() == ErrorCode.OUT_OF_RANGE ? FAILS : e.getMessage();
        }
    }

    private String condition() {
        String comparison = any(" = ", " < ", " >= ");
        return any(
                integer(1) + comparison + integer(1),
                real() + comparison + any(real(), integer(0)),
                timestamp(1) + comparison + any(date(1), timestamp(1)),
                text(1) + comparison + text(1),
                integer(0) + " IN (" + integer(0) + ", " + integer(0) + ", 0.5)",
                date(0) + " BETWEEN " + timestamp(0) + " AND " + date(0));
    }

    private String integer(int depth) {
        if (depth == 0) {
            return cast(
                    any(
                            "'0'",
                            "'-1'",
                            "'7'",
                            "'2147483647'",
                            "'-2147483648'",
                            "'9007199254740993'",
                            "'9223372036854775807'",
                            "'-9223372036854775808'"),
                    "BIGINT");
        }
        return cast(
                any(
                        integer(depth - 1) + any(" + ", " - ", " * ") + integer(0),
                        any("ABS(", "SIGN(", "-(") + integer(depth - 1) + ")",
                        any("GREATEST(", "LEAST(") + integer(depth - 1) + ", " + integer(0) + ")",
                        "CAST(" + integer(depth - 1) + " AS INTEGER)",
                        any("FLOOR(", "CEIL(") + real() + ")",
                        date(depth - 1) + " - " + date(0),
                        "EXTRACT("
                                + any(
                                        "YEAR", "QUARTER", "MONTH", "WEEK", "ISOYEAR", "DAY", "DOW", "ISODOW", "DOY",
                                        "HOUR", "MINUTE", "CENTURY")
                                + " FROM " + timestamp(depth - 1) + ")",
                        any("LENGTH(", "ASCII(") + text(depth - 1) + ")",
                        "STRPOS(" + text(depth - 1) + ", " + text(0) + ")"),
                "BIGINT");
    }

    private String real() {
        return cast(
                any(
                        "'0'",
                        "'-0'",
                        "'0.5'",
                        "'-2.5'",
                        "'1e-300'",
                        "'1e308'",
                        "'9007199254740992'",
                        "'NaN'",
                        "'-Infinity'"),
                "DOUBLE");
    }

    private String date(int depth) {
        return depth == 0
                ? cast(
                        any(
                                "'0100-03-01'",
                                "'1582-10-10'",
                                "'1900-02-28'",
                                "'1969-12-31'",
                                "'2021-01-03'",
                                "'2024-02-29'",
                                "'9990-12-31'"),
                        "DATE")
                : any(
                        "(" + date(depth - 1) + any(" + ", " - ") + small() + ")",
                        "CAST(" + timestamp(depth - 1) + " AS DATE)",
                        "LAST_DAY(" + date(depth - 1) + ")");
    }

    private String timestamp(int depth) {
        return cast(
                depth == 0
                        ? any(
                                "'1969-12-31 23:59:59.999'",
                                "'1970-01-01 00:00:00'",
                                "'1600-01-31 12:30:00.5'",
                                "'2024-12-30 23:00:01'",
                                date(0))
                        : any(
                                timestamp(depth - 1) + any(" + ", " - ") + "INTERVAL '"
                                        + any("1 month", "13 months", "36 hours", "1 millisecond", "1 year 2 days")
                                        + "'",
                                "DATE_TRUNC('" + any("second", "hour", "day", "week", "month", "quarter", "year")
                                        + "', " + timestamp(depth - 1) + ")"),
                "TIMESTAMP");
    }

    private String text(int depth) {
        if (depth == 0) {
            return cast(any("''", "'a'", "' a,b '", "'é,🙂'", "'🙂🙂'", "'～a'"), "VARCHAR");
        }
        String text = text(depth - 1);
        return any(
                any("LEFT(", "RIGHT(", "REPEAT(") + text + ", " + small() + ")",
                any("LPAD(", "RPAD(") + text + ", " + small() + ", 'x🙂')",
                any("LTRIM(", "RTRIM(", "CONCAT(") + text + ", " + text(0) + ")",
                any("REPLACE(", "TRANSLATE(") + text + ", " + text(0) + ", " + text(0) + ")",
                any("UPPER(", "REVERSE(", "MD5(") + text + ")",
                "SUBSTRING(" + text + ", " + random.nextInt(4) + ", 2)",
                "REGEXP_REPLACE(" + text + ", '" + any("[a,]+", "^.", "(.)$") + "', '-', 'g')");
    }

    private String small() {
        return any("0", "1", "3", "(-1)", "60");
    }

    private String cast(String value, String type) {
        return "CAST(" + (random.nextInt(40) == 0 ? "NULL" : value) + " AS " + type + ")";
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
