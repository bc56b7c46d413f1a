package io.sluice.engine;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes queries over tables t0, t1 and t2 that mean the same in Sluice and in DuckDB, and have one right answer. */
final class RandomQueries {
    static final List<String> COLUMNS = List.of("*k BIGINT", "i INTEGER", "j BIGINT", "d DECIMAL(6,2)", "s VARCHAR");

    private static final List<String> TEXTS = List.of("", "a", "a ", "ab", "B", "é", "\uFF5E", "🙂");

    private final Random random;
    private int aliases;
    private int nesting;

    RandomQueries(Random random) {
        this.random = random;
    }

    List<List<Object>> rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(key -> Arrays.<Object>asList(
                        (long) key,
                        orNull(random.nextLong(-2, 5)),
                        orNull(random.nextLong(-2, 9)),
                        orNull(BigDecimal.valueOf(random.nextInt(-4, 12) * 50L, 2)),
                        orNull(TEXTS.get(random.nextInt(TEXTS.size())))))
                .toList();
    }

    private Object orNull(Object value) {
        return random.nextInt(5) == 0 ? null : value;
    }

    String query() {
        List<String> scope = new ArrayList<>();
        String from = " FROM " + from(scope) + (random.nextInt(4) > 0 ? " WHERE " + condition(scope, 2, true) : "");
        String number = number(scope, 1);
        String column = column(scope, "i", "j", "d", "s");
        return switch (random.nextInt(10)) {
            case 0 -> "SELECT DISTINCT " + number + ", " + text(scope) + from;
            case 1 -> "SELECT " + aggregate(scope) + ", " + aggregate(scope) + from;
            case 2 ->
                "SELECT " + column + ", " + aggregate(scope) + ", " + aggregate(scope) + from + " GROUP BY " + column
                        + any("", " HAVING COUNT(*) > 1", " HAVING " + column + " IS NOT NULL");
            case 3 ->
                "SELECT " + number + ", " + column + from + " ORDER BY 2 " + direction() + ", 1 " + direction()
                        + " LIMIT " + random.nextInt(7) + " OFFSET " + random.nextInt(3);
            case 4 ->
                "SELECT " + number + ", " + text(scope) + from
                        + any(" UNION ", " UNION ALL ", " INTERSECT ", " EXCEPT ") + "SELECT " + any("i", "j", "d")
                        + ", s FROM " + table();
            case 5 -> "SELECT " + column + ", " + window(scope) + ", " + window(scope) + from;
            case 6 ->
                "SELECT " + column + ", " + scope.get(0) + ".k, GROUPING(" + column + "), " + aggregate(scope) + from
                        + " GROUP BY " + any("ROLLUP", "CUBE") + "(" + column + ", " + scope.get(0) + ".k)";
            case 7 -> "SELECT " + column + ", " + any(scalarSubquery(scope), condition(scope, 1, true)) + from;
            case 8 -> "SELECT " + column + ", " + scalarSubquery(scope) + ", " + subqueryCondition(scope) + from;
            default -> "SELECT " + number + ", " + text(scope) + ", " + condition(scope, 1, false) + from;
        };
    }

    private String from(List<String> scope) {
        StringBuilder from = new StringBuilder(source(scope));
        for (int joins = random.nextInt(3); joins > 0; joins--) {
            List<String> before = List.copyOf(scope);
            from.append(any(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN "))
                    .append(source(scope));
            List<String> added = scope.subList(before.size(), scope.size());
            String key = random.nextInt(4) == 0
                    ? column(before, "s") + " = " + column(added, "s")
                    : column(before, "i", "j", "d", "k")
                            + any(" = ", " = ", " = ", " IS NOT DISTINCT FROM ", " < ")
                            + column(added, "i", "j", "k", "k");
            from.append(" ON (")
                    .append(key)
                    .append(')')
                    .append(random.nextBoolean() ? " AND " + condition(scope, 1, false) : "");
        }
        return from.toString();
    }

    private String source(List<String> scope) {
        String alias = "a" + aliases++;
        scope.add(alias);
        return switch (random.nextInt(8)) {
            case 0 -> "(SELECT * FROM " + table() + " ORDER BY k DESC LIMIT 5) " + alias;
            case 1 ->
                "(SELECT k, 1 AS i, j + 1 AS j, d, COALESCE(s, 'a') AS s FROM " + table() + " WHERE i > 0) " + alias;
            case 2 -> nesting > 0 ? table() + " " + alias : filtered(alias);
            default -> table() + " " + alias;
        };
    }

    private String filtered(String alias) {
        nesting += 2;
        String condition = subqueryCondition(List.of(alias + "x"));
        nesting -= 2;
        return "(SELECT * FROM " + table() + " " + alias + "x WHERE " + condition + ") " + alias;
    }

    private String table() {
        return "t" + random.nextInt(3);
    }

    private String condition(List<String> scope, int depth, boolean subqueries) {
        String comparison = any(" = ", " <> ", " < ", " <= ", " > ", " >= ");
        String condition =
                switch (random.nextInt(depth == 0 ? 7 : subqueries ? 13 : 10)) {
                    case 0 -> column(scope, "i", "j", "d", "k") + comparison + constant();
                    case 1 -> number(scope, depth) + comparison + number(scope, 0);
                    case 2 -> text(scope) + comparison + text(scope);
                    case 3 -> column(scope, "i", "d", "s") + any(" IS NULL", " IS NOT NULL");
                    case 4 ->
                        column(scope, "i", "j", "d", "k") + any(" IN (", " NOT IN (") + constant() + ", "
                                + any(constant(), constant(), "NULL") + ")";
                    case 5 ->
                        column(scope, "i", "d", "k") + any(" BETWEEN ", " NOT BETWEEN ") + constant() + " AND "
                                + constant();
                    case 6 ->
                        column(scope, "s") + any(" LIKE ", " NOT LIKE ") + any("'a%'", "'_'", "'%b'", "'a'", "'🙂%'");
                    case 7 -> "NOT " + condition(scope, depth - 1, subqueries);
                    case 8, 9 ->
                        condition(scope, depth - 1, subqueries)
                                + any(" AND ", " OR ")
                                + condition(scope, depth - 1, subqueries);
                    default -> subqueryCondition(scope);
                };
        return "(" + condition + ")";
    }

    private String subqueryCondition(List<String> scope) {
        String condition =
                switch (random.nextInt(3)) {
                    case 0 -> any("", "NOT ") + "EXISTS " + subquery(scope, inner -> "1");
                    case 1 ->
                        column(scope, "i", "j", "k")
                                + any(" IN ", " NOT IN ", " > ANY ", " <= ALL ")
                                + subquery(scope, inner -> column(inner, "i", "j", "k"));
                    default -> number(scope, 0) + any(" = ", " < ", " >= ") + scalarSubquery(scope);
                };
        return "(" + condition + ")";
    }

    private String scalarSubquery(List<String> scope) {
        return subquery(
                scope,
                inner -> any(
                        "COUNT(*)",
                        "MAX(" + column(inner, "i") + ")",
                        "SUM(" + column(inner, "d") + ")",
                        "COUNT(" + column(inner, "j") + ") + 1"));
    }

    private String subquery(List<String> scope, Function<List<String>, String> item) {
        List<String> inner = new ArrayList<>();
        String source = source(inner);
        String where = random.nextInt(3) == 0
                ? condition(inner, 0, false)
                : column(inner, "i", "j", "k")
                        + any(" = ", " = ", " > ")
                        + column(scope, "i", "j", "k")
                        + any("", " AND ", " OR ").replaceFirst(".+", "$0" + condition(inner, 0, false));
        if (nesting < 2 && random.nextInt(3) == 0) {
            nesting++;
            where = "(" + where + ")" + any(" AND ", " OR ")
                    + subqueryCondition(
                            random.nextBoolean()
                                    ? inner
                                    : Stream.concat(inner.stream(), scope.stream())
                                            .toList());
            nesting--;
        }
        return "(SELECT " + item.apply(inner) + " FROM " + source + " WHERE " + where + ")";
    }

    private String number(List<String> scope, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0, 1, 2 -> column(scope, "i", "j", "d", "k");
            case 3 ->
                "(" + number(scope, depth - 1) + any(" + ", " - ", " * ") + any(constant(), number(scope, 0)) + ")";
            case 4 -> "COALESCE(" + number(scope, depth - 1) + ", " + constant() + ")";
            case 5 -> "ABS(" + number(scope, depth - 1) + ")";
            default ->
                "CASE WHEN " + condition(scope, 0, false) + " THEN " + number(scope, 0) + any("", " ELSE " + constant())
                        + " END";
        };
    }

    private String text(List<String> scope) {
        String column = column(scope, "s");
        String constant = "'" + TEXTS.get(random.nextInt(TEXTS.size())) + "'";
        return any(
                column,
                column,
                constant,
                "(" + column + " || " + constant + ")",
                "SUBSTRING(" + column + ", 1, 1)",
                "NULLIF(" + column + ", 'a')");
    }

    private String aggregate(List<String> scope) {
        String call = any(
                "COUNT(*)",
                any("COUNT(", "SUM(", "AVG(") + any("", "DISTINCT ") + number(scope, 1) + ")",
                any("MIN(", "MAX(", "COUNT(DISTINCT ") + column(scope, "i", "d", "s") + ")",
                any("VAR_POP(", "STDDEV_SAMP(") + number(scope, 0) + ")");
        return call + (random.nextInt(5) == 0 ? " FILTER (WHERE " + condition(scope, 0, false) + ")" : "");
    }

    private String window(List<String> scope) {
        String partition = any("", "PARTITION BY " + column(scope, "i", "s") + " ");
        String tied = partition + "ORDER BY " + column(scope, "i", "j") + " " + direction();
        String total = tied
                + scope.stream().map(alias -> ", " + alias + ".k NULLS LAST").collect(Collectors.joining());
        String value = column(scope, "j", "d");
        String aggregate = any("SUM(", "MIN(", "COUNT(", "AVG(") + value + ")";
        return any(
                any("RANK()", "DENSE_RANK()", "CUME_DIST()", "PERCENT_RANK()", aggregate) + " OVER (" + tied + ")",
                aggregate + " OVER (" + partition + ")",
                aggregate + " OVER (" + tied + " RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING)",
                any("ROW_NUMBER()", "NTILE(3)", "LAG(" + value + ")", "LEAD(" + value + ", 2, 7)") + " OVER (" + total
                        + ")",
                any(aggregate, "FIRST_VALUE(" + value + ")", "LAST_VALUE(" + value + ")", "NTH_VALUE(" + value + ", 2)")
                        + " OVER (" + total + " ROWS BETWEEN "
                        + any(
                                "2 PRECEDING AND CURRENT ROW",
                                "1 FOLLOWING AND UNBOUNDED FOLLOWING",
                                "UNBOUNDED PRECEDING AND 1 PRECEDING")
                        + ")");
    }

    private String direction() {
        return any("ASC", "DESC") + any(" NULLS FIRST", " NULLS LAST");
    }

    private String constant() {
        return any("0", "1", "2", "3", "(-1)", "1.5", "2.0", "4");
    }

    private String column(List<String> scope, String... names) {
        return scope.get(random.nextInt(scope.size())) + "." + any(names);
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
