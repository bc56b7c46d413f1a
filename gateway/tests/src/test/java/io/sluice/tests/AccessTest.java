package io.sluice.tests;

import static io.sluice.server.StockDriver.rows;
import static io.sluice.tests.DriverValuesTest.assertState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.syntax.Statement.Explain;
import io.sluice.jdbc.Progress;
import io.sluice.jdbc.SluiceStatement;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Grants, as a matrix of path by rule. Two worlds differ only in what a user may not see, so every path must give that
 * user the same in both: rows, errors, warnings and counters. The paths come from the catalog and the grammar, so a new
 * column, table function, system table, statement or metadata call joins them by itself.
 */
@Timeout(300)
class AccessTest {
    private static final List<String> ON_A_COLUMN = List.of(
            "SELECT $C FROM $T",
            "SELECT COUNT(*) FROM $T WHERE $C = '2' OR $C = 'SECRET0'",
            "SELECT COUNT(*) FROM $T WHERE $C = '2'",
            "SELECT COUNT(*) FROM $T WHERE CAST(CAST($C AS VARCHAR) || 'x' AS INT) = 1",
            "SELECT COUNT(*) FROM $T t JOIN (VALUES '0', '2', 'us0', 'private0') v(x) ON CAST(t.$C AS VARCHAR) = x",
            "SELECT tenant FROM $T ORDER BY $C LIMIT 1",
            "SELECT $Cx FROM $T");

    /** For each kind of statement. */
    private static final Map<String, List<String>> STATEMENTS = Map.ofEntries(
            Map.entry(
                    "Select",
                    List.of(
                            "SELECT * FROM $T",
                            "SELECT COUNT(*) FROM $T WHERE 1 / (id - 2) > 0",
                            "SELECT * FROM $T a, $T b",
                            "SELECT * FROM $Tx")),
            Map.entry(
                    "Explain",
                    Stream.of(Explain.Form.values())
                            .map(form -> "EXPLAIN " + (form == Explain.Form.STAGES ? "" : form)
                                    + " SELECT * FROM $T WHERE tenant = 'us0'")
                            .toList()),
            Map.entry(
                    "Write",
                    List.of(
                            "INSERT INTO $T (id) VALUES (1)",
                            "INSERT INTO $T (id) SELECT id FROM $T",
                            "UPDATE $T SET id = 1",
                            "DELETE FROM $T",
                            "EXPLAIN DELETE FROM $T")),
            Map.entry("Define", List.of("DROP TABLE $T")),
            Map.entry("Describe", List.of("DESCRIBE $T")),
            Map.entry("ShowCreateTable", List.of("SHOW CREATE TABLE $T")),
            Map.entry("ShowSchemas", List.of("SHOW SCHEMAS")),
            Map.entry("ShowTables", List.of("SHOW TABLES FROM kafka", "SHOW TABLES FROM hbase")),
            Map.entry("ShowQueries", List.of("SHOW QUERIES")),
            Map.entry("ShowWarnings", List.of("SHOW WARNINGS")),
            Map.entry("Set", List.of("SET on_bad_record = 'null'")),
            Map.entry("Use", List.of("USE hbase", "USE hbas")),
            Map.entry("Kill", List.of("KILL QUERY 'none'")));

    private static final Map<GuardedWorld, List<String>> PATHS = new HashMap<>();

    @TempDir
    static Path directory;

    private static GuardedWorld base;
    private static GuardedWorld otherColumns;
    private static GuardedWorld otherRows;

    @BeforeAll
    static void start() throws IOException, SQLException {
        base = new GuardedWorld(directory, 0, 0);
        otherColumns = new GuardedWorld(directory, 1, 0);
        otherRows = new GuardedWorld(directory, 0, 1);
        for (GuardedWorld world : List.of(base, otherColumns, otherRows)) {
            PATHS.put(world, paths(world));
        }
    }

    @AfterAll
    static void stop() {
        Stream.of(base, otherColumns, otherRows).forEach(GuardedWorld::close);
    }

    @Test
    void everyKindOfStatementIsAPath() {
        assertThat(Stream.of(io.sluice.engine.syntax.Statement.class.getPermittedSubclasses())
                        .map(Class::getSimpleName))
                .containsExactlyInAnyOrderElementsOf(STATEMENTS.keySet());
    }

    @ParameterizedTest
    @CsvSource({
        "nobody, rows, SECRET|private|ssn|orders|people",
        "stranger, columns, SECRET|private|ssn|orders|people",
        "listed, columns, SECRET|private|ssn|zip|twin",
        "masked, columns, SECRET|private|twin",
        "filtered, rows, SECRET|twin",
        "viewer, rows, SECRET|orders|tenant"
    })
    void whatIsHiddenChangesNothingThatTheUserSees(String user, String differing, String hiddenWords) throws Exception {
        FutureTask<Map<String, String>> elsewhere =
                new FutureTask<>(() -> everythingSeen(differing.equals("rows") ? otherRows : otherColumns, user));
        new Thread(elsewhere).start();
        Map<String, String> seen = everythingSeen(base, user);
        Map<String, String> seenElsewhere = elsewhere.get();
        assertThat(seen).hasSizeGreaterThan(300);
        seen.forEach((path, outcome) -> {
            assertThat(seenElsewhere.get(path)).as(path).isEqualTo(outcome);
            // The user's own words come back in errors.
            for (String word : (hiddenWords + "|root").split("\\|", -1)) {
                assertThat(outcome.contains(word) && !path.contains(word))
                        .as("%s gave %s", path, outcome)
                        .isFalse();
            }
        });
    }

    @Test
    void theWorldsDoDifferToOneWhoSeesAll() throws Exception {
        for (GuardedWorld other : List.of(otherColumns, otherRows)) {
            for (String sql : List.of("SELECT ssn FROM kafka.orders", "SELECT ssn FROM hbase.people")) {
                assertThat(as("root", other, sql)).isNotEqualTo(as("root", base, sql));
            }
        }
    }

    private static Map<String, String> everythingSeen(GuardedWorld world, String user) throws Exception {
        Map<String, String> seen = new LinkedHashMap<>();
        List<String> paths = PATHS.get(world);
        try (Connection connection = world.connect(user);
                Statement statement = connection.createStatement()) {
            for (String sql : paths) {
                seen.put(sql, outcome(() -> statement.execute(sql) ? allOfTheResult(statement, sql) : ""));
            }
            for (Method call : DatabaseMetaData.class.getMethods()) {
                if (call.getReturnType() == ResultSet.class) {
                    Object[] arguments = Stream.of(call.getParameterTypes())
                            .map(type -> type == int.class ? (Object) 0 : type == boolean.class ? false : null)
                            .toArray();
                    seen.put(
                            call.toString(),
                            outcome(() -> steadyRows((ResultSet) call.invoke(connection.getMetaData(), arguments))));
                }
            }
        }
        // Each world's HBase table has a name of its own, from which its OID and that of its key are made.
        String oids;
        try (Connection root = world.connect("root")) {
            oids = String.join("|", rows(root, "SELECT oid FROM pg_class WHERE relname LIKE '" + world.name + "%'"));
        }
        Map<String, String> neutral = new LinkedHashMap<>();
        seen.forEach((path, outcome) -> neutral.put(
                path.replace(world.name, "STORED"),
                outcome.replace(world.name, "STORED").replaceAll(oids, "OID").replaceAll("\\d+ ms", "")));
        return neutral;
    }

    private static String outcome(Callable<String> path) throws Exception {
        try {
            return path.call();
        } catch (SQLException | InvocationTargetException failure) {
            SQLException refusal = (SQLException) Objects.requireNonNullElse(failure.getCause(), failure);
            assertThat(refusal.getSQLState()).as(refusal.getMessage()).isNotEqualTo("XX000");
            return refusal.getSQLState() + " "
                    + refusal.getMessage().replaceAll("\\[query \\p{XDigit}{16}]", "[query]");
        }
    }

    private static String allOfTheResult(Statement statement, String sql) throws SQLException {
        if (sql.matches("(?i).*(queries|sessions).*")) {
            return Set.copyOf(rows(statement.getResultSet(), "user_name")).toString();
        }
        String rows = steadyRows(statement.getResultSet());
        Progress progress = statement.unwrap(SluiceStatement.class).progress();
        return rows + " " + statement.getWarnings() + " " + progress.rowsRead() + " " + progress.bytesRead();
    }

    private static String steadyRows(ResultSet result) throws SQLException {
        List<String> labels = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            labels.add(result.getMetaData().getColumnLabel(column));
        }
        labels.remove("query_id");
        return labels + " " + rows(result, labels.toArray(String[]::new));
    }

    /** Made from what an administrator sees, whose queries also fill the caches. */
    private static List<String> paths(GuardedWorld world) throws SQLException {
        Set<String> paths = new LinkedHashSet<>();
        try (Connection root = world.connect("root")) {
            List<String> tables = new ArrayList<>(List.of("hbase.people", "hbase.twin", "hbase." + world.name));
            rows(root, "SHOW TABLES FROM kafka").stream()
                    .filter(name -> !name.matches(".*(dirty|open|harmless)"))
                    .forEach(name -> tables.add("kafka." + name));
            for (String function :
                    rows(root.getMetaData().getFunctions(null, "%a%", null), "FUNCTION_SCHEM", "FUNCTION_NAME")) {
                tables.add("TABLE(" + function.replace(',', '.')
                        + (function.startsWith("kafka") ? "('orders'))" : "('people'))"));
            }
            for (String table : tables) {
                STATEMENTS.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .flatMap(kind -> kind.getValue().stream())
                        .forEach(sql -> paths.add(sql.replace("$T", table)));
            }
            for (String table : List.of("kafka.orders", "hbase.people")) {
                List<String> columns =
                        new ArrayList<>(rows(root.createStatement().executeQuery("DESCRIBE " + table), "column_name"));
                columns.addAll(
                        table.startsWith("kafka") ? List.of("address.zip", "items[1].code") : List.of("\"d:ssn\""));
                columns.forEach(column -> ON_A_COLUMN.forEach(
                        sql -> paths.add(sql.replace("$T", table).replace("$C", column))));
                assertThat(rows(root, "SELECT * FROM " + table)).hasSize(2);
            }
            rows(root, """
    SELECT relname FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind = 'r'""").forEach(name -> paths.add("SELECT * FROM pg_catalog." + name));
            for (String table : tables) {
                String oid = "to_regclass('" + table.replace("'", "''") + "')";
                paths.add(
                        "SELECT $O, obj_description($O), col_description($O, 3), pg_get_viewdef($O), pg_get_indexdef($O + 1)"
                                .replace("$O", oid));
            }
            for (String schema : List.of("system", "information_schema")) {
                rows(root, "SHOW TABLES FROM \"" + schema + "\"")
                        .forEach(name -> paths.add("SELECT * FROM \"" + schema + "\".\"" + name + "\""));
            }
        }
        return List.copyOf(paths);
    }

    private static List<String> as(String user, GuardedWorld world, String... statements) throws SQLException {
        try (Connection connection = world.connect(user)) {
            for (String setting : List.of(statements).subList(0, statements.length - 1)) {
                connection.createStatement().execute(setting);
            }
            return rows(connection, statements[statements.length - 1]);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            listed|SELECT * FROM orders|1,eu 2,us0
            listed|SELECT login FROM harmless|filtered
            masked|SELECT id, ssn, pay, address, items FROM orders WHERE id = 1|1,***,null,{"city":"Rome","zip":"0"},null
            masked|SELECT address.city, COUNT(DISTINCT ssn), MAX(_offset) FROM orders GROUP BY 1|Rome,1,1
            masked|SELECT ssn FROM TABLE(kafka.latest('orders'))|*** ***
            masked|SELECT tenant, ssn FROM hbase.people WHERE rowkey = '2'|us0,null
            filtered|SELECT id, ssn, _key FROM orders|1,private0,private0
            filtered|SELECT id FROM orders ORDER BY _offset DESC LIMIT 1|1
            filtered|SELECT COUNT(*) FROM TABLE(kafka.latest('orders'))|1
            filtered|SELECT p.ssn FROM orders o JOIN hbase.people p ON p.rowkey = CAST(o.id AS VARCHAR)|private0
            both|SELECT id, ssn, address.zip, _key FROM orders|1,private0,0private0,private0 2,***,0,null
            viewer|SELECT * FROM own|1,private0,0
            viewer|SELECT table_name, view_definition FROM information_schema.views|own,null
            odd|SELECT * FROM renamed|1,p
            odd|SELECT * FROM orders|1,p 2,S
            odd|SELECT n FROM dirty WHERE tenant = 1|1
            nobody|SHOW SCHEMAS|information_schema system
            nobody|SELECT nspname FROM pg_namespace ORDER BY 1|information_schema pg_catalog system
            viewer|SELECT viewname, definition FROM pg_catalog.pg_views|own,null
            listed|SELECT attname FROM pg_attribute WHERE attrelid = 'orders'::regclass ORDER BY attnum|id tenant
            stranger|SELECT COUNT(*) FROM system.partitions|1
            """)
    void aUserSeesWhatIsGranted(String user, String sql, String expected) throws SQLException {
        assertThat(String.join(" ", as(user, base, sql))).isEqualTo(expected);
    }

    @Test
    void aRecordThatIsNobodysIsLeftOutAndABadOneShowsNoValue() throws SQLException {
        assertThat(as("odd", base, "SET on_bad_record = 'null'", "SELECT tenant, n FROM dirty"))
                .containsExactly("1,1", "3,null");
        assertThatThrownBy(() -> as("odd", base, "SELECT SUM(n) FROM dirty"))
                .hasMessageContaining("bad record")
                .hasMessageNotContaining("SECRET");
        assertThatThrownBy(() -> as("odd", base, "SELECT * FROM total"))
                .hasMessageContaining("invalid cast")
                .hasMessageNotContaining("private");
    }

    @Test
    void aGrantThatDoesNotFitItsTableShowsNothing() {
        assertState("42501", () -> as("odd", base, "SELECT id FROM twin"));
        assertThatThrownBy(() -> as("odd", base, "SELECT rowkey FROM hbase.people"))
                .hasMessageContaining("log says why")
                .hasMessageNotContaining("tena");
    }

    @Test
    void aRestrictionHoldsUnderTheOtherNamesOfItsData() throws SQLException {
        assertThat(as("blurred", base, "SHOW TABLES FROM kafka"))
                .containsExactly("dirty", base.name + "_dirty", "open", "own");
        assertState("42703", () -> as("blurred", base, "SELECT timespan FROM open"));
    }

    @Test
    void theSessionsZoneDoesNotMoveAFilter() throws SQLException {
        assertThat(as("odd", base, "SET TIME ZONE 'Asia/Tokyo'", "SELECT COUNT(*) FROM open"))
                .containsExactly("1");
    }

    @Test
    void onlyAnAdministratorSeesAndKillsTheQueriesOfOthers() throws SQLException {
        try (Connection connection = base.connect("stranger");
                Statement statement = connection.createStatement()) {
            ResultSet endless = statement.executeQuery(
                    "WITH t AS (SELECT * FROM information_schema.columns) SELECT * FROM t a, t b, t c, t d");
            String kill = "KILL QUERY '"
                    + statement.unwrap(SluiceStatement.class).progress().queryId() + "'";
            assertState("42704", () -> as("viewer", base, kill, "SELECT 1"));
            assertThat(as("root", base, kill, "SELECT 1")).hasSize(1);
            assertState("57014", () -> rows(endless));
        }
    }
}
