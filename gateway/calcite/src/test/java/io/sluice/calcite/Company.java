package io.sluice.calcite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.linq4j.function.Strict;

/** An H2 database, and a model over it with a view and functions. */
public final class Company {
    private Company() {}

    public static int plus(int left, int right) {
        return left + right;
    }

    public static int minus(int left, int right) {
        return left - right;
    }

    public static String orDash(String text) {
        return text == null ? "-" : text;
    }

    @Strict
    public static Date nextDay(Date day) {
        return Date.valueOf(day.toLocalDate().plusDays(1));
    }

    public static double half(double number) {
        if (number < 0) {
            throw new IllegalArgumentException("negative");
        }
        return number / 2;
    }

    static String url(Path directory) {
        return "jdbc:h2:mem:" + directory.getFileName() + ";DB_CLOSE_DELAY=-1;IGNORECASE=TRUE";
    }

    static void run(Path directory, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(directory));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static Model create(Path directory) throws SQLException, IOException {
        run(directory, """
                CREATE TABLE staff (id INT, big BIGINT, name VARCHAR(40), code CHAR(4), pay DECIMAL(30,10), hired DATE,
                    seen TIMESTAMP(3), starts TIME, active BOOLEAN, score DOUBLE, photo VARBINARY(4), "odd ""name\"\"" TINYINT);
                INSERT INTO staff VALUES
                    (1, 9223372036854775807, 'Fred', 'a', 12345678901234567890.0123456789, '1996-08-03',
                        '2024-07-01 02:30:00.123', '08:30:00', TRUE, 1.5, X'00ff', 1),
                    (2, -9223372036854775808, '李''四', 'B', 0, '1969-12-31', NULL, NULL, FALSE, -0.5, NULL, 2),
                    (3, NULL, 'fred', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
                INSERT INTO staff (id, big, name, hired, "odd ""name\"\"")
                    SELECT x, x * x, CASEWHEN(MOD(x, 2) = 0, 'N', 'n') || MOD(x, 9), DATEADD(DAY, x, DATE '2020-01-01'), MOD(x, 100)
                    FROM SYSTEM_RANGE(4, 200)
                """);
        String functions = Stream.of("plus", "orDash", "nextDay", "half")
                .map(name -> "{name: '%s', className: '%s', methodName: '%s'}"
                        .formatted(name.toUpperCase(Locale.ROOT), Company.class.getName(), name))
                .collect(Collectors.joining(", "));
        return new Model(Files.writeString(
                directory.resolve("model.json"), """
                // Calcite allows comments, bare keys and single quotes.
                {version: '1.0', defaultSchema: 'APP', schemas: [
                  {name: 'DB', type: 'jdbc', jdbcUrl: '%s', jdbcSchema: 'PUBLIC'},
                  {name: 'APP', functions: [%s], tables: [
                    {name: 'EARLY', type: 'view', sql: 'SELECT name, plus(id, 10) AS n FROM db.staff WHERE id < 3'}]},
                  {name: 'OTHER', functions: [{name: 'PLUS', className: '%s', methodName: 'minus'}]}]}
                """.formatted(url(directory), functions, Company.class.getName())));
    }
}
