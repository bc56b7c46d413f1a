package io.sluice.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ModelTest {
    private static final Semaphore ENTERED = new Semaphore(0);
    private static final Semaphore RELEASED = new Semaphore(0);

    @TempDir
    Path directory;

    private Engine engine;
    private Session session;

    /** A function of the database that keeps a statement waiting. */
    public static final class Slow {
        public static int await(int id) {
            ENTERED.release();
            RELEASED.acquireUninterruptibly();
            return id;
        }

        private Slow() {}
    }

    @BeforeEach
    void start() throws Exception {
        Model model = Company.create(directory);
        engine = new Engine(Maps.toMap(model.schemas(), model::source), EngineOptions.defaults(model.mainSchema()));
        session = engine.openSession(Principal.ANONYMOUS);
    }

    @AfterEach
    void stop() {
        engine.close();
    }

    static List<String> rows(Session session, String sql) {
        List<String> rows = new ArrayList<>();
        try (Query query = session.execute(sql, List.of(), OptionalLong.empty())) {
            for (Batch batch = Batch.EMPTY; batch != null; batch = query.poll(Duration.ofSeconds(1))) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining("|")));
                }
            }
        }
        return rows;
    }

    private List<String> rows(String sql) {
        return rows(session, sql);
    }

    private long rowsRead(String sql) {
        rows(sql);
        return Long.parseLong(
                rows("SELECT rows_read FROM system.queries WHERE \"sql\" = '" + sql.replace("'", "''") + "'")
                        .get(0));
    }

    @Test
    void readsEveryTypeExactly() {
        assertThat(rows("""
                SELECT big, name, code || '.', pay, hired::VARCHAR, seen::VARCHAR, starts::VARCHAR, active, score, TO_HEX(photo)
                FROM db.staff WHERE id IN (1, 3) ORDER BY id"""))
                .containsExactly(
                        "9223372036854775807|Fred|a.|12345678901234567890.0123456789|1996-08-03|2024-07-01 02:30:00.123|08:30:00|true|1.5|00ff",
                        "null|fred|null|null|null|null|null|null|null|null");
    }

    @Test
    void showsOtherTypesAsText() throws SQLException {
        Company.run(
                directory,
                "CREATE TABLE other (a CLOB, b BLOB, c INT ARRAY); INSERT INTO other VALUES ('李', X'00ff', ARRAY[1, 2])");
        assertThat(rows("SELECT * FROM db.other")).containsExactly("李|00ff|[1, 2]");
    }

    @Test
    void readsAViewOfTheDefaultSchema() {
        assertThat(rows("SELECT * FROM early ORDER BY n")).containsExactly("Fred|11", "李'四|12");
        assertThat(rows("SELECT n FROM early WHERE name = '李''四'")).containsExactly("12");
    }

    @Test
    void passesConditionsAndLimitsDown() {
        assertThat(rowsRead("SELECT name FROM db.staff WHERE id BETWEEN 5 AND 7"))
                .isEqualTo(3);
        assertThat(rowsRead("SELECT name FROM db.staff WHERE id > 5 LIMIT 4")).isEqualTo(4);
        assertThat(rowsRead("SELECT id FROM db.staff WHERE hired = DATE '1996-08-03'"))
                .isEqualTo(1);
        assertThat(rowsRead("SELECT id FROM db.staff WHERE name = 'Fred'")).isEqualTo(2);
        assertThat(rows("SELECT id FROM db.staff WHERE name = 'Fred'")).containsExactly("1");
        assertThat(rows("SELECT id FROM db.staff WHERE name = 'x'' OR ''1'' = ''1'"))
                .isEmpty();
        assertThat(rows("SELECT count(*) FROM db.staff WHERE \"odd \"\"name\"\"\" < 1000"))
                .containsExactly("199");
    }

    @Test
    void callsTheModelsFunctions() {
        assertThat(rows("""
                SELECT plus(id, 1), other.plus(id, 1), plus(id, NULL), orDash(code), nextDay(hired)::VARCHAR, half(id)
                FROM db.staff WHERE id IN (1, 3) ORDER BY id""")).containsExactly("2|0|null|a|1996-08-04|0.5", "4|2|null|-|null|1.5");
        assertThatThrownBy(() -> rows("SELECT half(-1)")).hasMessageContainingAll("HALF failed", "negative");
        assertThatThrownBy(() -> rows("SELECT plus(big, 1) FROM db.staff")).hasMessageContaining("range");
        assertThatThrownBy(() -> rows("SELECT plus(1.5, 1)")).isInstanceOf(SluiceException.class);
        session.useSchema("DB");
        assertThatThrownBy(() -> rows("SELECT plus(1, 2)")).hasMessageContaining("Write APP.plus");
    }

    @Test
    void findsNewTablesAndColumns() throws SQLException {
        assertThat(rows("SELECT count(*) FROM db.staff")).containsExactly("200");
        Company.run(directory, "CREATE TABLE later (x INT); ALTER TABLE staff ADD extra INT DEFAULT 7");
        assertThat(rows("SELECT count(*) FROM db.later")).containsExactly("0");
        assertThat(rows("SELECT extra FROM db.staff LIMIT 1")).containsExactly("7");
    }

    @Test
    @Timeout(60)
    void endsAQueryWhileTheDatabaseKeepsItWaiting() throws SQLException {
        Company.run(
                directory,
                "CREATE ALIAS slowly FOR '" + Slow.class.getName()
                        + ".await'; CREATE VIEW slow AS SELECT slowly(id) AS id FROM staff WHERE id = 1");
        rows("SET query_timeout = '2s'");
        try {
            assertThatThrownBy(() -> rows("SELECT id FROM db.slow")).hasMessageContaining("query_timeout");
            ENTERED.acquireUninterruptibly();
        } finally {
            RELEASED.release(100);
        }
    }

    @Test
    void saysWhatIsWrongWithAModel() throws IOException {
        Path file = directory.resolve("bad.json");
        assertThatThrownBy(() -> new Model(file)).hasMessageContaining("there is no such file");
        Files.writeString(file, "{version: '1.0',\n schemas: [{name: 'A', type: 'jdbc', jdbcPassword: secret}]}");
        assertThatThrownBy(() -> new Model(file)).hasMessageContaining("line 2").hasMessageNotContaining("secret");
        Files.writeString(
                file, "{version: '1.0', schemas: [{name: 'A', type: 'custom', factory: 'org.example.Absent'}]}");
        assertThat(new Model(file).source("A").check())
                .singleElement()
                .asString()
                .contains("org.example.Absent", "plugins folder");
        Files.writeString(
                file, "{version: '1.0', schemas: [{name: 'A', type: 'jdbc', jdbcUrl: 'jdbc:absent://u:secret@db'}]}");
        assertThat(new Model(file).source("A").check())
                .singleElement()
                .asString()
                .contains("driver")
                .doesNotContain("secret");
    }
}
