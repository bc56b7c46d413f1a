package io.sluice.demo;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import io.sluice.api.SluiceException;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.cli.Main;
import io.sluice.server.cli.SqlOptions;
import io.sluice.server.config.Configuration;
import io.sluice.server.shell.Shell;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sluice demo",
        description =
                "Start a real Kafka, a real HBase and a gateway on loopback, load sample data, and open a SQL prompt."
                        + " All of it stops on exit.")
public final class Demo implements Callable<Integer> {
    public static final List<String> SUGGESTIONS = List.of(
            "SELECT * FROM kafka.video_search_query LIMIT 5",
            "SELECT query, SUM(pv) AS views FROM kafka.video_search_query GROUP BY query ORDER BY views DESC LIMIT 5",
            "SELECT * FROM hbase.users WHERE id = 'u0042'",
            "SELECT u.country, SUM(v.pv) FROM kafka.video_search_query v JOIN hbase.users u ON u.id = v.user_id GROUP BY u.country");

    @Mixin
    private SqlOptions sql = new SqlOptions();

    @Option(names = "--port", paramLabel = "N", description = "The HTTP port. Default: 8765, or any if that is taken.")
    private @Nullable Integer port;

    @Option(
            names = "--postgres-port",
            paramLabel = "N",
            description = "The port for ODBC and psql, or off. Default: 5439.")
    private @Nullable String postgresPort;

    private final long started = System.nanoTime();

    public static void main(String[] arguments) {
        // The gateway runs in UTC, as under sluice serve.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        System.exit(Main.commandLine(new Demo()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Optional<String> script = sql.script();
        try (Sandbox sandbox = Sandbox.start(this::progress)) {
            SampleData data = SampleData.generate();
            progress(String.format(
                    Locale.ROOT,
                    "Loading %,d searches into Kafka and %,d users into HBase",
                    data.searches().size(),
                    data.users().size()));
            data.load(sandbox);
            Path definitions = Files.createTempDirectory("sluice-demo");
            try (Gateway gateway = start(configuration(sandbox).withDataDir(definitions))) {
                progress("Sluice is ready at " + gateway.jdbcUrl());
                progress("The console is at " + gateway.httpAddress() + "/");
                gateway.postgresAddress().ifPresent(address -> progress("For ODBC and psql: " + address));
                if (script.isEmpty()) {
                    System.err.println("\nTry these. !tables lists the tables, and !quit stops everything.\n");
                    SUGGESTIONS.forEach(suggestion -> System.err.println("  " + suggestion + ";"));
                    System.err.println();
                }
                return sql.run(new Shell(gateway.jdbcUrl()), script);
            } finally {
                MoreFiles.deleteRecursively(definitions, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
    }

    private static Configuration configuration(Sandbox sandbox) throws IOException {
        return Configuration.parse(
                Path.of("sluice.yaml"),
                Resources.toString(Resources.getResource(Demo.class, "sluice.yaml"), StandardCharsets.UTF_8),
                Map.of(
                        "KAFKA",
                        sandbox.kafka().bootstrapServers(),
                        "ZOOKEEPER",
                        sandbox.hbase().zookeeper()));
    }

    /** Prefers the usual port, so that the URLs in the documentation work. */
    private Gateway start(Configuration given) {
        Configuration configuration = postgresPort == null ? given : given.withPostgresPort(postgresPort);
        if (port != null) {
            return Gateway.start(configuration.withPort(port));
        }
        try {
            return Gateway.start(configuration);
        } catch (SluiceException portTaken) {
            return Gateway.start(configuration.withPort(0));
        }
    }

    private void progress(String step) {
        System.err.printf(Locale.ROOT, "[%2d s] %s%n", (System.nanoTime() - started) / 1_000_000_000, step);
    }
}
