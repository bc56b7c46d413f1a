package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Joiner;
import io.sluice.api.SluiceException;
import io.sluice.auth.roles.Roles;
import io.sluice.engine.Engine;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What SQL defines gives nobody more than their grants. */
class DefinitionAccessTest {
    private static final String NAME = Sandbox.uniqueName("lent");
    private static final String CONFIGURATION = """
            schemas:
              kafka:
                type: kafka
                bootstrap-servers: $KAFKA
                writable: true
                include: ["$N*"]
                tables: {orders: {topic: $N}, $N_latest: {mode: latest}}
                views: {waiting: SELECT * FROM ana_awaited}
            auth:
              password-file: users.txt
              roles:
                admin: {users: [root], grants: [{tables: "*", allow: [select, insert, ddl, admin]}]}
                analyst:
                  users: [ana]
                  grants:
                    - {tables: "kafka.ana_*", allow: [select, insert, ddl]}
                    - {tables: "kafka.$N_ana*", allow: [select, insert, ddl]}
                    - {tables: kafka.$N_open, allow: [select]}
                    - {tables: kafka.$N_latest, allow: [select]}
                    - {tables: kafka.orders, allow: [select], row-filter: "tenant = 'eu'", masks: {ssn: "'***'"}}
                neighbour: {users: [bob], grants: [{tables: "kafka.ana_*", allow: [select, insert, ddl]}]}
                wide:
                  users: [cy]
                  grants:
                    - {tables: "kafka.*", allow: [select]}
                    - {tables: kafka.orders, allow: [select], columns: [id, tenant]}
                gated:
                  users: [di]
                  grants: [{tables: kafka.orders, allow: [select], row-filter: "tenant IN (SELECT tenant FROM ana_gate)"}]
            """;

    private static Path file;
    private static Roles roles;
    private static Engine engine;

    private static Configuration configuration(String text) {
        return Configuration.parse(
                file,
                text.replace("$N", NAME).replace("$KAFKA", KafkaSandbox.shared().bootstrapServers()),
                Map.of());
    }

    @BeforeAll
    static void start(@TempDir Path directory) {
        KafkaSandbox kafka = KafkaSandbox.shared();
        List.of("", "_open", "_latest").forEach(suffix -> kafka.createTopic(NAME + suffix, 1));
        kafka.produce(
                NAME,
                "{\"id\":1,\"tenant\":\"eu\",\"ssn\":\"SECRET\"}",
                "{\"id\":2,\"tenant\":\"us\",\"ssn\":\"SECRET\"}");
        kafka.produce(NAME + "_open", "{\"n\":7}");
        file = directory.resolve("sluice.yaml");
        Configuration configuration = configuration(CONFIGURATION);
        roles = new Roles(configuration.auth().roles());
        engine = Gateway.engine(configuration, roles);
        run("root", "CREATE TABLE ana_raw WITH (topic = '$N')");
        run("root", "CREATE VIEW ana_all AS SELECT id, ssn FROM orders");
        run("root", "CREATE VIEW ana_star AS SELECT * FROM orders ORDER BY id");
        run("root", "CREATE VIEW ana_nested AS SELECT ssn FROM ana_raw");
        run("root", "CREATE VIEW Ana_private AS SELECT 1 AS n");
        run("ana", "CREATE VIEW ana_own AS SELECT id, ssn FROM orders");
        run("ana", "CREATE TABLE ana_open WITH (topic = '$N_open')");
    }

    @AfterAll
    static void stop() {
        engine.close();
    }

    private static List<String> run(String user, String sql) {
        try (Session session = engine.openSession(new Principal(user));
                Query query = session.execute(sql.replace("$N", NAME), List.of(), OptionalLong.empty())) {
            return Stream.generate(() -> query.poll(Duration.ofSeconds(1)))
                    .takeWhile(Objects::nonNull)
                    .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
                    .map(row -> Joiner.on(',').useForNull("null").join(row))
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ana  | SELECT * FROM ana_all                  | 1,***
            ana  | SELECT id, ssn FROM ana_star           | 1,***
            cy   | SELECT * FROM ana_star                 | 1,eu 2,us
            ana  | SELECT * FROM ana_own                  | 1,***
            root | SELECT * FROM ana_own                  | 1,SECRET 2,SECRET
            root | SELECT * FROM ana_nested               | SECRET SECRET
            ana  | SELECT n FROM ana_open                 | 7
            cy   | SELECT n FROM ana_open                 | 7
            bob  | SELECT COUNT(*) FROM information_schema.tables WHERE table_name IN ('ana_raw', 'ana_all', 'ana_nested', 'ana_own', 'ana_open') | 0
            cy   | SELECT COUNT(*) FROM information_schema.columns WHERE table_name LIKE 'ana%' AND column_name = 'ssn' | 0
            cy   | SELECT view_definition FROM information_schema.views WHERE table_name = 'ana_all' | null
            """)
    void readersGetWhatTheirOwnGrantsShow(String user, String sql, String rows) {
        assertThat(String.join(" ", run(user, sql))).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ana | SELECT * FROM ana_raw                                | 42P01
            ana | SELECT * FROM ana_nested                             | 42P01
            ana | SELECT * FROM TABLE(latest('ana_raw'))               | 42P01
            bob | SELECT * FROM ana_own                                | 42P01
            bob | SELECT * FROM ana_open                               | 42P01
            cy  | SELECT * FROM ana_raw                                | 42P01
            cy  | SELECT * FROM ana_all                                | 42703
            cy  | SHOW CREATE VIEW ana_all                             | 42501
            cy  | CREATE VIEW mine AS SELECT 1                         | 42501
            cy  | DROP TABLE ana_open                                  | 42501
            ana | CREATE VIEW other AS SELECT 1                        | 42501
            ana | CREATE TABLE ana_t WITH (topic = '$N')               | 42501
            ana | CREATE TABLE ana_t WITH (topic = '$N_latest')        | 42501
            ana | CREATE TABLE ana_t (n INT) WITH (topic = '$N_new')   | 42501
            ana | CREATE VIEW ana_v AS SELECT * FROM $N                | 42P01
            ana | CREATE VIEW ana_private AS SELECT 1                  | 42501
            ana | CREATE VIEW ana_awaited AS SELECT 1                  | 42501
            ana | INSERT INTO ana_open (n) VALUES (8)                  | 42501
            ana | INSERT INTO ana_raw (id) VALUES (8)                  | 42P01
            bob | INSERT INTO ana_open (n) VALUES (8)                  | 42P01
            bob | CREATE OR REPLACE VIEW ana_own AS SELECT 1           | 42501
            bob | DROP VIEW ana_own                                    | 42P01
            """)
    void theRestIsRefused(String user, String sql, String sqlState) {
        assertThatThrownBy(() -> run(user, sql))
                .hasMessageNotContaining("SECRET")
                .isInstanceOfSatisfying(
                        SluiceException.class,
                        failure -> assertThat(failure.code().sqlState()).isEqualTo(sqlState));
    }

    @Test
    void aRefusalDoesNotTellWhetherHiddenDataExists() {
        assertThat(catchThrowable(() -> run("ana", "CREATE TABLE ana_t WITH (topic = '$N_absent')"))
                        .getMessage()
                        .replace("_absent", ""))
                .isEqualTo(catchThrowable(() -> run("ana", "CREATE TABLE ana_t WITH (topic = '$N')"))
                        .getMessage());
    }

    @Test
    void aRowFilterReadsNothingThatSqlDefined() {
        run("ana", "CREATE VIEW ana_gate AS SELECT 'us' AS tenant");
        assertThatThrownBy(() -> run("di", "SELECT ssn FROM orders")).isInstanceOf(SluiceException.class);
    }

    @Test
    void aCopyHoldsWhatItsMakerSaw() {
        run("ana", "CREATE TABLE $N_ana_copy AS SELECT id, ssn FROM orders");
        assertThat(run("root", "SELECT id, ssn FROM $N_ana_copy")).containsExactly("1,***");
        run("ana", "DROP TABLE $N_ana_copy");
        assertThatThrownBy(() -> run("ana", "CREATE TABLE $N_ana_copy (ssn INT)"))
                .hasMessageContainingAll("name of stored data", "WITH (topic = '" + NAME + "_ana_copy')");
    }

    @Test
    void aRevokedGrantClosesTheMakersDefinitionsToo() {
        run("ana", "CREATE TABLE ana_kept WITH (topic = '$N_open')");
        assertThat(run("ana", "SELECT n FROM ana_kept")).containsExactly("7");
        roles.replace(configuration(CONFIGURATION.replace("kafka.$N_open", "kafka.nothing"))
                .auth()
                .roles());
        try {
            assertThatThrownBy(() -> run("ana", "SELECT n FROM ana_kept")).hasMessageContaining("There is no table");
            run("ana", "DROP TABLE ana_kept");
        } finally {
            roles.replace(configuration(CONFIGURATION).auth().roles());
        }
        assertThat(run("ana", "SHOW TABLES")).doesNotContain("ana_kept");
    }
}
