package io.sluice.faults;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ./sluice faults}. */
@Command(
        name = "sluice faults",
        description = "Kill, stall and overload real processes, and check every answer. Needs Linux and a JDK.",
        sortOptions = false)
public final class Faults implements Callable<Integer> {
    private static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Scenarios.ALL.keySet().iterator();
        }
    }

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Some of: ${COMPLETION-CANDIDATES}. Default: all.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--short", description = "Less data, fewer clients and shorter timeouts.")
    private boolean isShort;

    @Option(names = "--soak", paramLabel = "SECONDS", description = "How long the soak lasts: 600, or 3 with --short.")
    private @Nullable Integer soakSeconds;

    @Option(names = "--publish", description = "Write the figures of a whole run that passed to docs/operations.md.")
    private boolean publish;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Faults()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (!Scenarios.ALL.keySet().containsAll(names)) {
            System.err.println("Error: The scenarios are " + String.join(", ", Scenarios.ALL.keySet()) + ".");
            return 2;
        }
        if (publish && (isShort || soakSeconds != null || !names.isEmpty())) {
            System.err.println("Error: --publish takes a whole run, with no other option and no name.");
            return 2;
        }
        Report report;
        try (World world = new World(isShort, soakSeconds == null ? null : Duration.ofSeconds(soakSeconds))) {
            report = Scenarios.run(world, names.isEmpty() ? Scenarios.ALL.keySet() : names);
        }
        System.out.println(report.table());
        if (publish && report.hasPassed()) {
            report.publish(GatewayProcess.home().resolve("docs/operations.md"));
        }
        return report.hasPassed() ? 0 : 1;
    }
}
