package io.sluice.server.cli;

import io.sluice.api.SluiceException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

@Command(
        name = "sluice",
        description = "A SQL gateway for Kafka and HBase.",
        subcommands = {ServeCommand.class, SqlCommand.class, CheckCommand.class, PasswdCommand.class},
        footer = "%nTo try it on sample data, run sluice demo.")
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine(new Main()).execute(arguments));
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
