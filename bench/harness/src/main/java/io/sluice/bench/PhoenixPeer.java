package io.sluice.bench;

import io.sluice.sandbox.StoreOptions;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Phoenix's thick driver in this process, on a view of the table, with its coprocessors in the region server. */
final class PhoenixPeer implements Peer {
    private static final Path MODULE = JdbcServer.HOME.resolve("bench/phoenix");
    private static final Path CLASS_PATH = MODULE.resolve("target/classpath");
    private static final String VIEW = """
            CREATE VIEW users (
                id VARCHAR PRIMARY KEY, d.name VARCHAR, d.country VARCHAR, d.age UNSIGNED_INT, d.score UNSIGNED_LONG)
            UPDATE_CACHE_FREQUENCY = 'NEVER'""";

    private final Stores stores;
    private @Nullable Connection connection;

    PhoenixPeer(Stores stores) {
        this.stores = stores;
    }

    /** Downloads Phoenix, and gives the options that put it on HBase's class path. */
    static StoreOptions installed() {
        try {
            Process maven = new ProcessBuilder(
                            "mvn",
                            "-B",
                            "-q",
                            "dependency:build-classpath",
                            "-DincludeScope=runtime",
                            "-Dmdep.outputFile=" + CLASS_PATH)
                    .directory(MODULE.toFile())
                    .redirectErrorStream(true)
                    .start();
            maven.getInputStream().transferTo(System.err);
            if (maven.onExit().join().exitValue() != 0) {
                throw new IOException("Maven could not fetch Phoenix");
            }
            String sandbox = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                    .filter(entry -> entry.contains("sluice-sandbox"))
                    .collect(Collectors.joining(File.pathSeparator));
            return new StoreOptions(
                    Map.of(), List.of("-cp", sandbox + File.pathSeparator + Files.readString(CLASS_PATH)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public Map<Column, List<Way>> ways(Workload workload) {
        if (workload.data() != Users.TABLE) {
            return Map.of();
        }
        try {
            if (connection == null) {
                connection = connect(VIEW);
            }
        } catch (Exception failure) {
            throw new IllegalStateException("Phoenix did not start", failure);
        }
        Connection open = connection;
        Way way = JdbcWork.way("", () -> open, workload, sql -> sql.replace("hbase.", ""), 0);
        ClassLoader loader = open.getClass().getClassLoader();
        return Map.of(Column.PHOENIX, List.of(new Way("", () -> within(loader, way.run()))));
    }

    /** Phoenix needs HBase's unshaded client, so it has a class loader of its own. */
    Connection connect(String definition) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String jar : Files.readString(CLASS_PATH).split(File.pathSeparator, -1)) {
            jars.add(Path.of(jar).toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        return within(loader, () -> {
            Driver driver = (Driver) loader.loadClass("org.apache.phoenix.jdbc.PhoenixDriver")
                    .getField("INSTANCE")
                    .get(null);
            Connection opened =
                    driver.connect("jdbc:phoenix+zk:" + stores.hbase().zookeeper(), new Properties());
            try (Statement statement = opened.createStatement()) {
                statement.execute(definition);
            }
            connection = opened;
            return opened;
        });
    }

    /** Hadoop finds its classes and settings through the thread's class loader. */
    static <T> T within(ClassLoader loader, Callable<T> work) throws Exception {
        Thread thread = Thread.currentThread();
        ClassLoader own = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return work.call();
        } finally {
            thread.setContextClassLoader(own);
        }
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
