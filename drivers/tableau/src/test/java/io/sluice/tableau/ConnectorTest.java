package io.sluice.tableau;

import static io.sluice.tableau.ConnectorFiles.all;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.jdbc.SluiceDriver;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mozilla.javascript.Context;
import org.w3c.dom.Element;

/** Connects by the connector's scripts, and sends the calls and the shapes of SQL that Tableau is known to send. */
@Timeout(120)
class ConnectorTest {
    private static final String HELPER = """
            var connectionHelper = {attributeServer: 'server', attributePort: 'port', attributeSSLMode: 'sslmode',
                attributeAuthentication: 'authentication', attributeUsername: 'username', attributePassword: 'password'};
            """;

    private static Gateway gateway;
    private static URLClassLoader loader;
    private static Connection connection;

    @BeforeAll
    static void connect() throws Exception {
        String name = Sandbox.uniqueName("tableau");
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(name + "_votes", 1);
        kafka.produce(name + "_votes", "{\"n\":1}", "{\"n\":2}");
        kafka.createTopic(name + "_sales", 1);
        kafka.produce(
                name + "_sales",
                "{\"region\":\"East\",\"n\":1,\"amount\":10}",
                "{\"region\":\"East\",\"n\":2,\"amount\":20}",
                "{\"region\":\"West\",\"n\":2,\"amount\":40}",
                "{\"n\":3,\"amount\":5}");
        gateway = Gateway.start(
                Configuration.parse(Path.of("sluice.yaml"), """
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: %2$s
                    tables:
                      votes: {topic: %1$s_votes}
                      sales: {topic: %1$s_sales}
                """.formatted(name, kafka.bootstrapServers()), Map.of())
                        .withPort(0));

        // Tableau gives a driver's jar a class loader of its own. Before the package phase there is no jar yet.
        URL jar = SluiceDriver.class.getProtectionDomain().getCodeSource().getLocation();
        loader = new URLClassLoader(
                new URL[] {jar},
                jar.getPath().endsWith(".jar")
                        ? ClassLoader.getPlatformClassLoader()
                        : SluiceDriver.class.getClassLoader());
        String dialog = "{server: '127.0.0.1', port: '%d', authentication: 'auth-none', sslmode: ''}"
                .formatted(gateway.httpAddress().getPort());
        String url = (String) ((List<?>) script("connectionBuilder.js", dialog)).get(0);
        for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
            if (driver.acceptsURL(url)) {
                connection = driver.connect(url, properties(dialog));
            }
        }
    }

    @AfterAll
    static void close() throws Exception {
        connection.close();
        loader.close();
        gateway.close();
    }

    @Test
    void theLoginStaysOutOfTheUrl() {
        String dialog =
                "{server: 'db', port: '443', authentication: '%s', username: 'ana', password: 'a&b=c', sslmode: 'require'}";
        assertThat(List.<Object>copyOf((List<?>) script("connectionBuilder.js", dialog.formatted("auth-user-pass"))))
                .containsExactly("jdbc:sluice://db:443");
        assertThat(properties(dialog.formatted("auth-user-pass")))
                .isEqualTo(Map.of("user", "ana", "password", "a&b=c", "ssl", "true"));
        assertThat(properties(dialog.formatted("auth-none"))).isEqualTo(Map.of("ssl", "true"));
    }

    @Test
    void theServerFieldTakesOnlyAHost() {
        String rule = all(ConnectorFiles.xml("connectionFields.xml"), "validation-rule")
                .get(0)
                .getAttribute("reg-exp");
        assertThat(List.of("127.0.0.1", "[::1]", "gateway-1.example.com")).allMatch(host -> host.matches(rule));
        assertThat(List.of("db/?ssl=false&x=", "a@b", "db:1", "")).noneMatch(host -> host.matches(rule));
    }

    @Test
    void theFilesAgree() {
        Element manifest = ConnectorFiles.xml("manifest.xml");
        List<Element> parts = all(manifest, "*").stream()
                .filter(part -> part.hasAttribute("file"))
                .map(part -> ConnectorFiles.xml(part.getAttribute("file")))
                .toList();
        assertThat(parts)
                .hasSize(4)
                .filteredOn(part -> part.hasAttribute("class"))
                .extracting(part -> part.getAttribute("class"))
                .containsOnly(manifest.getAttribute("class"));
        assertThat(all(ConnectorFiles.xml("connectionResolver.tdr"), "attr"))
                .extracting(Element::getTextContent)
                .containsExactlyInAnyOrderElementsOf(all(ConnectorFiles.xml("connectionFields.xml"), "field").stream()
                        .map(field -> field.getAttribute("name"))
                        .toList());
        assertThat(capabilities(manifest))
                .containsAllEntriesOf(capabilities(
                        ConnectorFiles.parse(Path.of("sluice.tdc").toUri().toString())));
    }

    @Test
    void listsWhatTheDataSourcePageShows() throws SQLException {
        DatabaseMetaData catalog = connection.getMetaData();
        assertThat(catalog.getDriverName()).contains("Sluice");
        assertThat(catalog.getDriverVersion()).isNotBlank();
        assertThat(column(catalog.getTableTypes(), "TABLE_TYPE")).contains("TABLE", "VIEW");
        assertThat(column(catalog.getSchemas(), "TABLE_SCHEM")).contains("kafka");
        assertThat(column(catalog.getTables(null, "kafka", "%", new String[] {"TABLE", "VIEW"}), "TABLE_NAME"))
                .contains("votes", "sales");
        assertThat(column(catalog.getColumns(null, "kafka", "votes", "%"), "COLUMN_NAME"))
                .startsWith("n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * INTO \"#Tableau_1_Connect_Check\" FROM (SELECT 1 AS COL) AS CHECKTEMP",
                "SELECT TOP 1 * INTO \"#Tableau_2_Connect_Check\" FROM (SELECT 1 AS COL) AS CHECKTEMP",
                "CREATE LOCAL TEMPORARY TABLE \"#Tableau_3_Connect_Check\" (\"COL\" INTEGER) ON COMMIT PRESERVE ROWS",
                "DROP TABLE \"#Tableau_3_Connect_Check\"",
                "SELECT TOP 1 \"COL\" FROM (SELECT 1 AS \"COL\") AS \"CHECKTOP\""
            })
    void aRefusedProbeLeavesTheConnectionWorking(String probe) throws SQLException {
        assertThatThrownBy(() -> {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute(probe);
                    }
                })
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).matches("42...|0A000"));
        assertThat(rows("SELECT 1")).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT "COL" FROM (SELECT 1 AS "COL") AS "SUBQUERY"                        => 1
            SELECT "SUBCOL" AS "COL" FROM (SELECT 1 AS "SUBCOL") "SUBQUERY" GROUP BY 1 => 1
            SELECT "COL" FROM (SELECT 1 AS "COL") AS "CHECKTOP" LIMIT 1                => 1
            SELECT MAX(n) FROM kafka.votes HAVING COUNT(1) > 0                         => 2
            SELECT MAX(n) FROM kafka.votes WHERE n > 9 HAVING COUNT(1) > 0             => ``
            SELECT 'x' FROM kafka.votes HAVING COUNT(1) > 0                            => x
            SELECT SUM(1) AS "cnt:votes:ok" FROM "kafka"."votes" "votes" HAVING (COUNT(1) > 0) => 2
            SELECT 'x' AS "c", 7 AS "d", COUNT(1) FROM "kafka"."votes" "votes" GROUP BY 1, 2 => x,7,2
            SELECT 1 AS "c" FROM "kafka"."votes" "votes" GROUP BY 1.1000000000000001   => 1
            SELECT ("votes"."n" > 1) AS "b", COUNT(1) FROM "kafka"."votes" "votes" GROUP BY 1 ORDER BY 1 DESC NULLS LAST => true,1;false,1
            SELECT "s"."region" AS "region", SUM("s"."amount") AS "sum:amount:ok" FROM "kafka"."sales" "s" \
                GROUP BY 1 ORDER BY 1 ASC NULLS FIRST                                  => null,5;East,30;West,40
            SELECT "s"."region", COUNT(1) FROM "kafka"."sales" "s" INNER JOIN ( \
                SELECT "s"."region" AS "region", SUM("s"."amount") AS "$__alias__0" FROM "kafka"."sales" "s" \
                GROUP BY 1 ORDER BY 2 ASC NULLS FIRST, 1 ASC NULLS FIRST LIMIT 2) "t0" \
                ON ("s"."region" IS NOT DISTINCT FROM "t0"."region") GROUP BY 1 ORDER BY 2 => null,1;East,2
            SELECT "t0"."__measure__0", COUNT(1) FROM "kafka"."sales" "s" CROSS JOIN ( \
                SELECT MAX("s"."amount") AS "__measure__0" FROM "kafka"."sales" "s" HAVING (COUNT(1) > 0)) "t0" GROUP BY 1 => 40,4
            SELECT COUNT("v"."n") FROM "kafka"."sales" "s" LEFT JOIN "kafka"."votes" "v" ON ("s"."n" = "v"."n") \
                WHERE (("s"."region" IN ('East')) OR ("s"."region" IS NULL))           => 2
            SELECT "Custom SQL Query"."n" AS "n" FROM (SELECT n FROM kafka.votes ORDER BY n DESC LIMIT 1) "Custom SQL Query" LIMIT 1000 => 2
            SELECT "t0"."Table Name", COUNT("t0"."region") FROM ( \
                (SELECT "v"."n" AS "n", CAST(NULL AS VARCHAR) AS "region", 'votes' AS "Table Name" FROM "kafka"."votes" "v") UNION ALL \
                (SELECT "s"."n", "s"."region", 'sales' FROM "kafka"."sales" "s")) "t0" GROUP BY 1 ORDER BY 1 => sales,3;votes,0
            SELECT CAST((CAST('1899-12-30' AS DATE) + TIME '10:00:00') AS VARCHAR)     => 1899-12-30 10:00:00
            """)
    void answersTheShapesOfItsQueries(String sql, String expected) throws SQLException {
        assertThat(rows(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM \"kafka\".\"votes\" WHERE 1=0",
                "SELECT * FROM \"kafka\".\"votes\" \"votes\" WHERE FALSE",
                "SELECT * FROM \"kafka\".\"votes\" LIMIT 0",
                "SELECT * FROM (SELECT n, COUNT(*) AS c FROM kafka.votes GROUP BY n ORDER BY c) \"TableauSQL\" WHERE (0 = 1)",
                "SELECT * FROM (SELECT n FROM kafka.votes JOIN kafka.sales USING (n)) \"TableauSQL\" WHERE 1=0",
                "SELECT * FROM (SELECT MAX(n) AS n FROM kafka.votes) \"TableauSQL\" WHERE 1=0",
                "SELECT * FROM (SELECT n, RANK() OVER (ORDER BY n) FROM kafka.votes) \"TableauSQL\" LIMIT 0"
            })
    void describingAQueryReadsNoRecords(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            assertThat(result.getMetaData().getColumnLabel(1)).isEqualTo("n");
            assertThat(result.next()).isFalse();
        }
        assertThat(rowsRead(sql)).isEqualTo("0");
    }

    @Test
    void preparingAQueryDoesNotRunIt() throws SQLException {
        String sql = "SELECT * FROM \"kafka\".\"sales\" \"prepared\"";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            assertThat(statement.getMetaData().getColumnLabel(1)).isEqualTo("region");
            assertThat(rowsRead(sql)).isEmpty();
            assertThat(column(statement.executeQuery(), "n")).hasSize(4);
        }
        assertThat(rowsRead(sql)).isEqualTo("4");
    }

    private static String rowsRead(String sql) throws SQLException {
        return rows("SELECT rows_read FROM system.queries WHERE sql = '" + sql + "'");
    }

    private static String rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                while (cells.size() < result.getMetaData().getColumnCount()) {
                    cells.add(result.getString(cells.size() + 1));
                }
                rows.add(String.join(",", cells));
            }
        }
        return String.join(";", rows);
    }

    private static List<String> column(ResultSet result, String label) throws SQLException {
        try (result) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getString(label));
            }
            return values;
        }
    }

    private static Map<String, String> capabilities(Element file) {
        return all(file, "customization").stream()
                .collect(toMap(entry -> entry.getAttribute("name"), entry -> entry.getAttribute("value")));
    }

    private static Properties properties(String dialog) {
        Properties properties = new Properties();
        properties.putAll((Map<?, ?>) script("connectionProperties.js", dialog));
        return properties;
    }

    /** Calls a script with the dialog's values, and reads what it returns through JSON. */
    private static Object script(String file, String dialog) {
        try (Context context = Context.enter()) {
            String call = HELPER + "JSON.parse(JSON.stringify(" + ConnectorFiles.text(file) + "(" + dialog + ")))";
            return context.evaluateString(context.initSafeStandardObjects(), call, file, 1, null);
        }
    }
}
