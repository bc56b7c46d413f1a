package io.sluice.server;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Apache's shaded driver jars as users download them, each in a class loader that sees nothing of Sluice. */
public enum StockDriver {
    V1_23_JSON("1.23.0", "json"),
    V1_23_PROTOBUF("1.23.0", "protobuf"),
    V1_28_JSON("1.28.0", "json"),
    V1_28_PROTOBUF("1.28.0", "protobuf");

    private static final Map<String, Driver> LOADED = new ConcurrentHashMap<>();

    private final String version;
    private final String serialization;

    StockDriver(String version, String serialization) {
        this.version = version;
        this.serialization = serialization;
    }

    public boolean isJson() {
        return serialization.equals("json");
    }

    public Connection connect(URI address) throws SQLException {
        return connect(address, new Properties());
    }

    public Connection connect(URI address, Properties properties) throws SQLException {
        return LOADED.computeIfAbsent(version, StockDriver::load)
                .connect("jdbc:avatica:remote:url=" + address + ";serialization=" + serialization, properties);
    }

    /** Each row as its values' texts, joined by commas. */
    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return rows(statement.executeQuery(sql));
        }
    }

    /** Reads the named columns, or all of them, and closes the result. */
    public static List<String> rows(ResultSet result, String... columns) throws SQLException {
        try (result) {
            List<String> rows = new ArrayList<>();
            int count =
                    columns.length > 0 ? columns.length : result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 0; column < count; column++) {
                    values.add(columns.length > 0 ? result.getString(columns[column]) : result.getString(column + 1));
                }
                rows.add(String.join(",", values));
            }
            return rows;
        }
    }

    private static Driver load(String version) {
        try {
            // From 1.28 the jar leaves logging to the application.
            URL[] jars = {
                Path.of(System.getProperty("sluice.drivers", "target/drivers"), "avatica-" + version + ".jar")
                        .toUri()
                        .toURL(),
                jarOf(Logger.class),
                jarOf(LoggerFactory.getILoggerFactory().getClass())
            };
            return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())
                    .loadClass("org.apache.calcite.avatica.remote.Driver")
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static URL jarOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }
}
