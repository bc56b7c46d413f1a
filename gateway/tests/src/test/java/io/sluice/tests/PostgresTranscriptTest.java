package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Engine;
import io.sluice.engine.TranscriptTest;
import io.sluice.server.FrontEnds;
import io.sluice.server.config.ServerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each statement of the engine's transcripts gives pgjdbc the rows or SQLSTATE that it gives Sluice's driver. */
@Timeout(120)
class PostgresTranscriptTest {
    /** The lines up to one that ends with a semicolon, after a command, a comment or a blank line. */
    private static final Pattern STATEMENT = Pattern.compile("(?ms)^(?![!#\\n])(.*?);\\n.*?^!(?:ok|error|update)$");

    static List<Path> transcripts() throws IOException {
        try (Stream<Path> files = Files.list(Commands.HOME.resolve("gateway/engine/src/test/transcripts"))) {
            return files.sorted().toList();
        }
    }

    static List<String> statementsOf(String transcript) {
        return STATEMENT
                .matcher(transcript)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("transcripts")
    void givesTheSameRows(Path file) throws Exception {
        String transcript = Files.readString(file);
        List<String> statements = statementsOf(transcript);
        assertThat(statements).hasSize((int) transcript
                .lines()
                .filter(line -> line.matches("!(ok|error|update)"))
                .count());
        SoftAssertions all = new SoftAssertions();
        try (Engine engine = TranscriptTest.engine();
                FrontEnds gateway = new FrontEnds(ServerSettings.DEFAULT.withPort(0), engine::openSession);
                Connection own = DriverManager.getConnection(gateway.jdbcUrl());
                Connection text = connect(gateway, "");
                Connection binary = connect(gateway, "?prepareThreshold=-1")) {
            for (String sql : statements) {
                if (sql.equals("SELECT 1; SELECT 2")) {
                    // Only PostgreSQL's protocol takes several statements at once.
                    continue;
                }
                List<String> expected = answer(own, sql);
                all.assertThat(answer(text, sql)).as(sql).isEqualTo(expected);
                all.assertThat(answer(binary, sql)).as("In binary: " + sql).isEqualTo(expected);
            }
        }
        all.assertAll();
    }

    private static Connection connect(FrontEnds gateway, String options) throws SQLException {
        return DriverManager.getConnection("jdbc:" + gateway.postgresAddress().orElseThrow() + options, "ana", "");
    }

    private static List<String> answer(Connection connection, String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            if (!statement.execute(sql)) {
                return List.of();
            }
            ResultSet result = statement.getResultSet();
            ResultSetMetaData columns = result.getMetaData();
            List<String> lines = new ArrayList<>();
            while (result.next()) {
                StringJoiner row = new StringJoiner(", ");
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    row.add(String.valueOf(cell(result, column)));
                }
                lines.add(row.toString());
            }
            if (!sql.contains("ORDER BY")) {
                Collections.sort(lines);
            }
            return lines;
        } catch (SQLException failure) {
            return List.of("SQLSTATE " + failure.getSQLState());
        }
    }

    private static Object cell(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value == null) {
            return "NULL";
        }
        if (value instanceof Array array) {
            Object[] elements = (Object[]) array.getArray();
            // An array of nested values travels as JSON.
            return result.getMetaData().getColumnTypeName(column).matches(".*(ROW|MAP|ARRAY.*ARRAY).*")
                    ? result.getString(column)
                    : Arrays.deepToString(elements);
        }
        return switch (result.getMetaData().getColumnType(column)) {
            case Types.DATE -> result.getObject(column, LocalDate.class);
            case Types.TIME -> result.getObject(column, LocalTime.class);
            case Types.TIMESTAMP -> result.getObject(column, LocalDateTime.class);
            case Types.BINARY, Types.VARBINARY -> Arrays.toString((byte[]) value);
            default -> value instanceof Number || value instanceof Boolean ? value : result.getString(column);
        };
    }
}
