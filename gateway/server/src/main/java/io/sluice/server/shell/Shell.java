package io.sluice.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaClientRuntimeException;
import org.apache.calcite.avatica.AvaticaSqlException;
import org.jspecify.annotations.Nullable;

/**
 * The prompt is sqlline. Scripts are run here, because sqlline goes on after a statement fails, cuts rows at the
 * terminal's width, writes NULL as text in CSV and does not escape the keys of its JSON.
 */
public final class Shell {
    private final String url;
    private final String user;

    /** Takes a JDBC URL, or the gateway's HTTP address. */
    public Shell(String address, String user) {
        this.url = address.startsWith("jdbc:")
                ? address
                : "jdbc:avatica:remote:url=" + (address.contains("://") ? "" : "http://") + address
                        + ";serialization=protobuf";
        this.user = user;
        // The driver shifts times through this zone and back, which moves those in an hour that daylight saving skips.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    }

    /** Whether a person types the input. */
    @SuppressWarnings("SystemConsoleNull") // The launcher sets jdk.console, which keeps this answer on every JDK.
    public static boolean hasTerminal() {
        return System.console() != null;
    }

    /** Runs statements up to the first that fails, or one sqlline command such as {@code !tables}. Returns the exit code. */
    public int run(String script, Format format) {
        if (script.strip().startsWith("!")) {
            return sqlline(format, "--silent=true", "-e", script.strip());
        }
        // System.out would hide a full disk or a closed pipe.
        Writer out =
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16);
        try (Connection connection = connect()) {
            // After Ctrl-C, this stops the query on the gateway.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> closeOnExit(connection)));
            try {
                run(connection, script, format, out);
            } finally {
                out.flush();
            }
            return 0;
        } catch (IOException | UncheckedIOException failure) {
            return fail("Cannot write the result: "
                    + Throwables.getRootCause(failure).getMessage());
        } catch (SQLException | RuntimeException failure) {
            return fail(explain(failure));
        }
    }

    /** Returns the exit code. */
    public int prompt(Format format) {
        // sqlline would open its prompt with no connection.
        try {
            connect().close();
        } catch (SQLException | RuntimeException failure) {
            return fail(explain(failure));
        }
        sqlline(format, "--prompt=sluice> ");
        return 0;
    }

    static void run(Connection connection, String script, Format format, Writer out) throws SQLException, IOException {
        Warnings warnings = new Warnings(connection);
        for (String sql : Script.statements(script)) {
            try (Statement statement = connection.createStatement()) {
                if (statement.execute(sql)) {
                    print(statement.getResultSet(), format, out);
                    out.flush();
                    warnings.fresh().forEach(warning -> System.err.println("Warning: " + warning));
                }
            }
        }
    }

    private static void print(ResultSet rows, Format format, Writer out) throws SQLException, IOException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<String> labels = new ArrayList<>();
        int[] types = new int[metadata.getColumnCount()];
        for (int column = 1; column <= types.length; column++) {
            labels.add(metadata.getColumnLabel(column));
            types[column - 1] = metadata.getColumnType(column);
        }
        RowPrinter printer = format.open(out, labels);
        while (rows.next()) {
            List<@Nullable Object> row = new ArrayList<>(types.length);
            for (int column = 1; column <= types.length; column++) {
                row.add(Cells.read(rows, column, types[column - 1]));
            }
            printer.print(row);
        }
        printer.finish();
    }

    private Connection connect() throws SQLException {
        return DriverManager.getConnection(url, user, "");
    }

    private int sqlline(Format format, String... extra) {
        try {
            return new Prompt().run(url, user, format, extra) ? 0 : 1;
        } catch (IOException | SQLException failure) {
            return fail("Cannot start sqlline: " + failure.getMessage());
        }
    }

    /** The gateway's own words, without the driver's wrapping. */
    static String explain(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            String state = cause instanceof AvaticaSqlException checked
                    ? checked.getSQLState()
                    : cause instanceof AvaticaClientRuntimeException unchecked ? unchecked.getSqlState() : null;
            if (state != null) {
                return String.valueOf(cause.getMessage()).replaceFirst("(?s).*?Remote driver error: ", "")
                        + " (SQLSTATE " + state + ")";
            }
        }
        Throwable root = Throwables.getRootCause(failure);
        return root instanceof IOException
                ? "Cannot reach the gateway: " + root.getMessage()
                        + ". Start it with sluice serve, or give its address with --url."
                : String.valueOf(root.getMessage());
    }

    private static void closeOnExit(Connection connection) {
        try {
            connection.close();
        } catch (SQLException | RuntimeException unreachable) {
            // The gateway closes an abandoned query by itself.
        }
    }

    private static int fail(String message) {
        System.err.println("Error: " + message);
        return 1;
    }
}
