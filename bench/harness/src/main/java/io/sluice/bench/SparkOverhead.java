package io.sluice.bench;

import io.sluice.sandbox.SparkSandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The same queries in the gateway and on a Spark cluster that shares its machine, which shows what Spark adds. */
final class SparkOverhead {
    static final String NAME = "spark";

    private static final Set<String> WORKLOADS = Set.of("offsets", "group-by", "count", "top-10", "filter", "export");

    private SparkOverhead() {}

    static String run(Stores stores, double scale, int rounds) throws Exception {
        if (!SparkSandbox.isBuilt(JdbcServer.HOME)) {
            return NAME + " was skipped: first run mvn -Pspark -Dquick -DskipTests package";
        }
        Events events = KafkaWorkloads.events(scale);
        System.err.println("Loading " + events.description());
        events.load(stores);
        Path sources = stores.configuration();
        try (SparkSandbox spark = new SparkSandbox(JdbcServer.HOME, JdbcServer.HOME, sources, Map.of())) {
            Path file = Files.writeString(
                    JdbcServer.WORK.resolve("spark.yaml"),
                    Files.readString(sources) + "engine: {spark: {url: '" + spark.url() + "'}}\n");
            try (JdbcServer gateway = new JdbcServer(
                    NAME,
                    new ProcessBuilder(
                            JdbcServer.HOME.resolve("sluice").toString(),
                            "serve",
                            "--port",
                            "0",
                            "--config",
                            file.toString()))) {
                StringJoiner table = new StringJoiner("\n")
                        .add("| Work | In the gateway | On Spark | Added |")
                        .add("|---|---|---|---|");
                for (Workload workload : KafkaWorkloads.all(scale)) {
                    if (WORKLOADS.contains(workload.name())) {
                        List<Double> times = InTurn.medians(
                                List.of(way(gateway, "local", workload), way(gateway, "spark", workload)), rounds);
                        String row = String.format(
                                Locale.ROOT,
                                "| %s | %,.0f ms | %,.0f ms | %,.0f ms |",
                                workload.title(),
                                times.get(0),
                                times.get(1),
                                times.get(1) - times.get(0));
                        System.err.println(row);
                        table.add(row);
                    }
                }
                return table.toString();
            }
        }
    }

    private static Peer.Way way(JdbcServer gateway, String engine, Workload workload) throws SQLException {
        Connection connection = gateway.connect(JdbcServer.Driver.SLUICE);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET cache = off");
            statement.execute("SET engine = '" + engine + "'");
        }
        return JdbcWork.way(engine, () -> connection, workload, sql -> sql, 0);
    }
}
