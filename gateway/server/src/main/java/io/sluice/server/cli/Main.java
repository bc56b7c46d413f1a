package io.sluice.server.cli;

import io.sluice.api.SluiceException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = "sluice",
        description = "A SQL gateway for Kafka and HBase.",
        subcommands = {ServeCommand.class, SqlCommand.class, CheckCommand.class, PasswdCommand.class},
        footer = "%nTo try it on sample data, run sluice demo.")
public final class Main {
    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        CommandLine commandLine = commandLine(new Main());
        // A checkout runs from a folder of classes, which has no manifest.
        commandLine
                .getCommandSpec()
                .version("Sluice "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "from a checkout"));
        System.exit(commandLine.execute(arguments));
    }

    /** Makes a command print a failure as its message and exit with 1. A wrong argument exits with 2. */
    public static CommandLine commandLine(Object command) {
        CommandLine commandLine = new CommandLine(command);
        commandLine
                .getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .scopeType(ScopeType.INHERIT)
                        .build());
        return commandLine
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
                .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
                .setExecutionExceptionHandler((failure, failed, parsed) -> {
                    if (!(failure instanceof SluiceException)) {
                        throw failure;
                    }
                    failed.getErr().println("Error: " + failure.getMessage());
                    return 1;
                });
    }
}
