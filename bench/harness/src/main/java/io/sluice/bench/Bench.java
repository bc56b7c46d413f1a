package io.sluice.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.sun.management.OperatingSystemMXBean;
import io.sluice.bench.Results.Figure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sluice bench", description = "Load data into real stores, and time Sluice beside its peers.")
public final class Bench implements Callable<Integer> {
    private static final double SMALLEST_SCALE = 0.01;
    private static final double LARGEST_SCALE = 100;

    @Parameters(
            paramLabel = "NAME",
            description = "Suites and workloads to run. Default: all but " + Writes.NAME + ", " + Width.NAME + ", "
                    + LoginCost.NAME + ", " + SlowClient.NAME + ", " + SmallHeap.NAME + ", " + ApiExport.NAME + ", "
                    + SparkOverhead.NAME + " and " + OdbcExport.NAME)
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Timed turns for each peer. Slow work gets fewer. Default: 5")
    private int rounds = 5;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Multiplies the data in Kafka. Below 1 it shortens the warm-up too. Default: 1")
    private double scale = 1;

    @Option(
            names = "--trino",
            paramLabel = "DIR",
            defaultValue = "${env:TRINO_HOME}",
            description = "Where Trino 434 is installed. Default: the variable TRINO_HOME")
    private @Nullable Path trino;

    @Option(
            names = "--stock-collector",
            paramLabel = "NAME",
            description = "For the stock server: PARALLEL, the default, or G1.")
    private StockPeer.Collector stockCollector = StockPeer.Collector.PARALLEL;

    @Option(names = "--publish", description = "Merge the figures into docs/performance.md.")
    private boolean publish;

    @Option(names = "--sluice-only", description = "Leave out the peers.")
    private boolean sluiceOnly;

    @Option(
            names = "--sluice-options",
            paramLabel = "FLAGS",
            description = "JVM flags for the gateway, such as a profiler's.")
    private String sluiceOptions = "";

    private final long started = System.nanoTime();
    private boolean hasFailed;

    public static void main(String[] arguments) {
        CommandLine command = new CommandLine(new Bench());
        command.getCommandSpec()
                .addOption(CommandLine.Model.OptionSpec.builder("-h", "--help")
                        .usageHelp(true)
                        .description("Show this help.")
                        .build())
                .usageMessage()
                .footer(Suite.all(1).stream()
                        .map(suite -> suite.workloads().stream()
                                .map(Workload::name)
                                .collect(Collectors.joining(", ", "%n" + suite.name() + ": ", "")))
                        .toArray(String[]::new));
        System.exit(command.execute(arguments));
    }

    private Optional<String> misuse() {
        Set<String> known = new HashSet<>(List.of(
                Width.NAME,
                LoginCost.NAME,
                SlowClient.NAME,
                SmallHeap.NAME,
                OdbcExport.NAME,
                ApiExport.NAME,
                SparkOverhead.NAME));
        known.addAll(Writes.NAMES);
        for (Suite suite : Suite.all(1)) {
            known.add(suite.name());
            suite.workloads().forEach(workload -> known.add(workload.name()));
        }
        if (rounds < 1 || !(scale >= SMALLEST_SCALE && scale <= LARGEST_SCALE)) {
            return Optional.of("Give at least one round, and a scale from 0.01 to 100.");
        }
        if (publish && (scale != 1 || !sluiceOptions.isEmpty())) {
            return Optional.of(
                    "The page is for scale 1 and default settings, so --publish goes with neither --scale nor --sluice-options.");
        }
        if (trino != null && TrinoPeer.find(trino).isEmpty()) {
            return Optional.of("There is no Trino with a Kafka plugin in " + trino);
        }
        return names.stream()
                .filter(name -> !known.contains(name))
                .findFirst()
                .map(name -> "There is no suite or workload " + name + ". --help lists them.");
    }

    @Override
    public Integer call() throws Exception {
        Optional<String> misuse = misuse();
        if (misuse.isPresent()) {
            System.err.println(misuse.get());
            return 2;
        }
        if (Files.exists(JdbcServer.WORK)) {
            MoreFiles.deleteRecursively(JdbcServer.WORK, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.createDirectories(JdbcServer.WORK);
        compare();
        try (Stores stores = new Stores()) {
            if (names.contains(SlowClient.NAME)) {
                System.out.println(SlowClient.run(stores));
            }
            if (names.contains(SmallHeap.NAME)) {
                System.out.println(SmallHeap.run(stores));
            }
        }
        report(Width.NAME, stores -> new Width(stores, scale, rounds).run());
        report(OdbcExport.NAME, stores -> OdbcExport.run(stores, scale, rounds, sluiceOptions));
        report(LoginCost.NAME, stores -> new LoginCost(stores).run());
        report(ApiExport.NAME, stores -> ApiExport.run(stores, scale, rounds));
        report(SparkOverhead.NAME, stores -> SparkOverhead.run(stores, scale, rounds));
        if (names.stream().anyMatch(Writes.NAMES::contains)) {
            measureWrites();
        }
        return hasFailed ? 1 : 0;
    }

    private interface Report {
        String on(Stores stores) throws Exception;
    }

    private void report(String name, Report report) throws Exception {
        if (names.contains(name)) {
            try (Stores stores = new Stores()) {
                System.out.println(report.on(stores));
            }
        }
    }

    private void measureWrites() throws Exception {
        Writes writes = new Writes(scale, rounds, sluiceOptions);
        String tables = writes.run(names);
        System.out.println(tables);
        hasFailed |= writes.hasFailed();
        Map<String, String> parts = Map.of(
                Writes.NAME, tables + "\nMeasured on " + LocalDate.now(ZoneOffset.UTC) + " with " + machine() + ".\n");
        new Page(JdbcServer.WORK).place(parts);
        if (publish && names.contains(Writes.NAME) && !writes.hasFailed()) {
            new Page(JdbcServer.HOME.resolve("docs")).place(parts);
        }
    }

    private void compare() throws IOException, InterruptedException {
        Path docs = JdbcServer.HOME.resolve("docs");
        // The copy has none of the published figures, so that it shows this run alone.
        Files.writeString(
                JdbcServer.WORK.resolve("performance.md"),
                Page.blank(Files.readString(docs.resolve("performance.md"))));
        Page own = new Page(JdbcServer.WORK);
        List<Page> pages = publish ? List.of(own, new Page(docs)) : List.of(own);
        Results.Setting setting = new Results.Setting(
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(), machine(), scale);
        Consumer<Figure> save = figure -> save(pages, setting, figure);
        for (Suite suite : Suite.all(scale)) {
            List<Workload> workloads = suite.only(names).workloads();
            try (Stores stores = new Stores()) {
                for (DataSet data :
                        workloads.stream().map(Workload::data).distinct().toList()) {
                    tell("Loading " + data.description());
                    data.load(stores);
                }
                measure(suite, workloads, stores, save);
            } catch (RuntimeException failure) {
                hasFailed = true;
                tell("The suite " + suite.name() + " failed: " + failure);
            }
        }
        new Tables(own.results()).all().forEach((name, table) -> System.out.println("\n" + name + "\n\n" + table));
    }

    private void measure(Suite suite, List<Workload> workloads, Stores stores, Consumer<Figure> save)
            throws InterruptedException {
        Run run = new Run(new Stopwatch(rounds, Math.min(1, Math.sqrt(scale))), rounds, save);
        run.measure(Column.SLUICE, () -> new SluicePeer(stores, sluiceOptions), workloads);
        if (sluiceOnly || !suite.hasPeers()) {
            return;
        }
        run.measure(Column.CONSUMER, () -> new ConsumerPeer(stores), workloads);
        run.measure(Column.STOCK, () -> new StockPeer(stores, stockCollector), workloads);
        Optional<Path> home = Optional.ofNullable(trino).flatMap(TrinoPeer::find);
        if (home.isPresent()) {
            run.measure(Column.TRINO, () -> new TrinoPeer(stores, home.get()), workloads);
        } else {
            workloads.stream()
                    .filter(TrinoPeer::takesPartIn)
                    .forEach(workload -> save.accept(Figure.missing(
                            workload, Column.TRINO, "skipped: neither --trino nor TRINO_HOME said where it is.")));
        }
        run.measure(Column.PHOENIX, () -> new PhoenixPeer(stores), workloads);
        run.measure(Column.HBASE_CLIENT, () -> new HBaseClientPeer(stores), workloads);
    }

    private void save(List<Page> pages, Results.Setting setting, Figure figure) {
        Timing timing = figure.timing();
        hasFailed |= figure.problem().startsWith("failed");
        tell("%-20s %-20s %s"
                .formatted(
                        figure.workload(),
                        figure.column(),
                        timing == null ? figure.problem() : Tables.cell(figure) + "  " + timing.tuning()));
        try {
            for (Page page : pages) {
                page.results().add(setting, figure);
                page.write();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void tell(String news) {
        System.err.printf("%4d s  %s%n", TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started), news);
    }

    private static String machine() {
        long bytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return "%s cores, %s GB, %s %s, Java %s"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        Math.round(bytes / (double) (1 << 30)),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"));
    }
}
