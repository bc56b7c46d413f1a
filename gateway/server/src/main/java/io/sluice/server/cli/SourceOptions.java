package io.sluice.server.cli;

import io.sluice.server.config.Configuration;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Which sources a command works on: those of the flags, or of a file. */
final class SourceOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    @Option(
            names = "--kafka",
            paramLabel = "HOST:PORT",
            description = "Kafka brokers, whose topics become the schema kafka.")
    private @Nullable String kafka;

    @Option(names = "--schema-registry", paramLabel = "URL", description = "The schema registry of those topics.")
    private @Nullable String registry;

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

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where CREATE TABLE and CREATE VIEW are kept (default: data).")
    private @Nullable Path dataDir;

    @Option(names = "--writable", description = "Lets statements write to the schemas of --kafka and --hbase.")
    private boolean writable;

    Configuration configuration() {
        CommandLine commandLine = command.commandLine();
        if (file != null && (kafka != null || hbase != null || files != null || model != null)) {
            throw new ParameterException(
                    commandLine,
                    "With --config, the file names the sources. Leave out --kafka, --hbase, --files and --model.");
        }
        if (writable && kafka == null && hbase == null) {
            throw new ParameterException(
                    commandLine, "--writable goes with --kafka or --hbase. In a file, give a schema writable: true.");
        }
        if (registry != null && kafka == null) {
            throw new ParameterException(commandLine, "--schema-registry goes with --kafka.");
        }
        if (files != null && !Files.isDirectory(files)) {
            throw new ParameterException(commandLine, "--files takes a directory, and " + files + " is none.");
        }
        Configuration configuration = file == null
                ? Configuration.ofFlags(kafka, registry, hbase, files, model, writable)
                : Configuration.read(file, System.getenv());
        return dataDir == null ? configuration : configuration.withDataDir(dataDir);
    }

    @Nullable Path file() {
        return file;
    }
}
