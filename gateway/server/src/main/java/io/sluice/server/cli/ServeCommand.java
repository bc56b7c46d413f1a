package io.sluice.server.cli;

import io.sluice.api.Traces;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import io.sluice.server.monitor.Logs;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.security.Security;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Serve SQL until stopped.", sortOptions = false)
final class ServeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Mixin
    private SourceOptions sources = new SourceOptions();

    @Option(names = "--port", paramLabel = "N", description = "The HTTP port: 8765 by default, or 0 for any free one.")
    private @Nullable Integer port;

    @Option(
            names = "--postgres-port",
            paramLabel = "N",
            description = "The port for ODBC and PostgreSQL clients: 5439 by default, 0 for any free one, or off.")
    private @Nullable String postgresPort;

    @Override
    public Integer call() {
        // Replicas come and go under one name, and the JVM would keep its addresses for half a minute.
        Security.setProperty("networkaddress.cache.ttl", "5");
        Security.setProperty("networkaddress.cache.negative.ttl", "2");
        Logs.install();
        // Calcite passes a database's timestamps through the JVM's zone, which would move those that the zone skips.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> LoggerFactory.getLogger(ServeCommand.class)
                .error("The thread {} failed", thread.getName(), Traces.forLog(failure)));
        Configuration configuration = configuration();
        Logs.configure(configuration.logs());
        Path file = sources.file();
        Gateway gateway = file == null ? Gateway.start(configuration) : Gateway.start(file, this::configuration);
        Runtime.getRuntime().addShutdownHook(new Thread(gateway::close, "sluice-shutdown"));
        CountDownLatch signalled = watchSignals();
        PrintWriter log = command.commandLine().getErr();
        Logs.announce(
                log,
                "Sluice is ready at " + gateway.jdbcUrl()
                        + "\n  Its console: " + gateway.httpAddress() + "/"
                        + "\n  Its driver: " + gateway.httpAddress() + "/drivers/sluice-jdbc.jar"
                        + "\n  With Apache's driver: jdbc:avatica:remote:url=" + gateway.httpAddress()
                        + ";serialization=protobuf"
                        + gateway.postgresAddress()
                                .map(address -> "\n  For ODBC and psql: " + address)
                                .orElse(""));
        Logs.announce(
                log,
                configuration.schemas().isEmpty()
                        ? "It has no schema but system. Add some with --kafka, --hbase, --files, --model or --config."
                        : "Schemas: "
                                + String.join(", ", configuration.schemas().keySet()));
        try {
            signalled.await();
            Logs.announce(log, "Stopping");
            gateway.drain();
        } catch (InterruptedException secondSignal) {
            Logs.announce(log, "Stopping at once");
        }
        return 0;
    }

    /**
     * The first signal opens the latch, and a further one interrupts this thread. A shutdown hook could not drain, because
     * the hooks of the stores' clients run beside it.
     */
    private static CountDownLatch watchSignals() {
        CountDownLatch signalled = new CountDownLatch(1);
        AtomicBoolean again = new AtomicBoolean();
        Thread serving = Thread.currentThread();
        for (String signal : List.of("TERM", "INT")) {
            Signals.register(signal, () -> {
                if (again.getAndSet(true)) {
                    serving.interrupt();
                }
                signalled.countDown();
            });
        }
        return signalled;
    }

    private Configuration configuration() {
        Configuration configuration = sources.configuration();
        try {
            configuration = postgresPort == null ? configuration : configuration.withPostgresPort(postgresPort);
            return port == null ? configuration : configuration.withPort(port);
        } catch (IllegalArgumentException failure) {
            throw new ParameterException(command.commandLine(), "--" + failure.getMessage(), failure);
        }
    }
}
