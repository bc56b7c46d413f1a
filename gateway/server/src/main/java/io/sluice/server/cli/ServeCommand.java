package io.sluice.server.cli;

import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Serve SQL until stopped.", sortOptions = false)
final class ServeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "Kafka brokers, whose topics become the schema kafka.")
    private @Nullable String kafka;

    @Option(
            names = "--hbase",
            paramLabel = "ZKHOST:PORT",
            description = "The ZooKeeper of an HBase, whose tables become the schema hbase.")
    private @Nullable String hbase;

    @Option(
            names = "--files",
            paramLabel = "DIR",
            description = "A directory of CSV and JSON files, which become the schema files.")
    private @Nullable Path files;

    @Option(names = "--model", paramLabel = "FILE", description = "A Calcite model, whose schemas keep their names.")
    private @Nullable Path model;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file, in place of the flags above.")
    private @Nullable Path file;

    @Option(names = "--port", paramLabel = "N", description = "The HTTP port: 8765 by default, or 0 for any free one.")
    private @Nullable Integer port;

    @Override
    public Integer call() throws InterruptedException {
        // Calcite passes a database's timestamps through the JVM's zone, which would move those that the zone skips.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Configuration configuration = configuration();
        Gateway gateway = Gateway.start(configuration);
        Runtime.getRuntime().addShutdownHook(new Thread(gateway::close, "sluice-shutdown"));
        PrintWriter log = command.commandLine().getErr();
        log.println("Sluice is ready at " + gateway.jdbcUrl());
        log.println(
                configuration.schemas().isEmpty()
                        ? "It has no schema but system. Add some with --kafka, --hbase, --files, --model or --config."
                        : "Schemas: "
                                + String.join(", ", configuration.schemas().keySet()));
        Thread.currentThread().join();
        return 0;
    }

    private Configuration configuration() {
        CommandLine commandLine = command.commandLine();
        if (file != null && (kafka != null || hbase != null || files != null || model != null)) {
            throw new ParameterException(
                    commandLine,
                    "With --config, the file names the sources. Leave out --kafka, --hbase, --files and --model.");
        }
        if (files != null && !Files.isDirectory(files)) {
            throw new ParameterException(commandLine, "--files takes a directory, and " + files + " is none.");
        }
        Configuration configuration = file == null
                ? Configuration.ofFlags(kafka, hbase, files, model)
                : Configuration.read(file, System.getenv());
        try {
            return port == null ? configuration : configuration.withPort(port);
        } catch (IllegalArgumentException failure) {
            throw new ParameterException(commandLine, "--" + failure.getMessage(), failure);
        }
    }
}
