package io.sluice.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures of a run, as a table in Markdown. */
final class Report {
    record Figure(String what, String value) {}

    record Result(
            String scenario,
            List<Figure> figures,
            Duration time,
            @Nullable Throwable failure) {}

    private static final String START = "<!-- figures -->";
    private static final String END = "<!-- end of figures -->";

    private final List<Result> results;

    Report(List<Result> results) {
        this.results = results;
    }

    boolean hasPassed() {
        return results.stream().allMatch(result -> result.failure == null);
    }

    static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0);
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    String table() {
        StringBuilder table = new StringBuilder("| Scenario | What | Figure |\n|---|---|---|\n");
        for (Result result : results) {
            String verdict = result.failure == null ? "Passed in " + seconds(result.time) : "FAILED: " + result.failure;
            table.append(row("`" + result.scenario + "`", "Result", verdict));
            result.figures.forEach(figure -> table.append(row("", figure.what, figure.value)));
        }
        return table.toString();
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.replace("|", "\\|").replace('\n', ' '))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    /** Replaces what stands between the page's two markers. */
    void publish(Path page) throws IOException {
        String text = Files.readString(page);
        String machine =
                "One run of `./sluice faults --publish` on Java %d and %d cores, which also ran the stores and the clients:"
                        .formatted(
                                Runtime.version().feature(),
                                Runtime.getRuntime().availableProcessors());
        Files.writeString(
                page,
                text.substring(0, text.indexOf(START)) + START + "\n" + machine + "\n\n" + table() + "\n"
                        + text.substring(text.indexOf(END)));
    }
}
