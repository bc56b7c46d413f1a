package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the results, the chart and the tables in a directory up to date, figure by figure. */
final class Page {
    private static final Pattern PLACE = Pattern.compile("(?s)(<!-- bench: (\\w+) -->\n).*?(<!-- end -->)");

    private final Path directory;
    private final Results results;

    /** Goes on from the results that are in the directory. It must hold a {@code performance.md}. */
    Page(Path directory) throws IOException {
        this.directory = directory;
        this.results = Results.read(directory.resolve("performance.json"));
    }

    /** The page's text without its tables. */
    static String blank(String page) {
        return PLACE.matcher(page).replaceAll("$1$3");
    }

    Results results() {
        return results;
    }

    /** A table goes between the comments with its name. The rest of the page, and a table with no figures, stay. */
    void write() throws IOException {
        replace("performance.json", results.json());
        Map<String, String> parts = new HashMap<>(new Tables(results).all());
        Optional<String> chart = Chart.svg(results);
        if (chart.isPresent()) {
            replace("performance.svg", chart.get());
            parts.put("chart", "![Bars of the \"Times faster\" columns in the tables below](performance.svg)\n");
        }
        place(parts);
    }

    /** Puts each part between the comments with its name. */
    void place(Map<String, String> parts) throws IOException {
        replace(
                "performance.md",
                PLACE.matcher(Files.readString(directory.resolve("performance.md")))
                        .replaceAll(place -> Matcher.quoteReplacement(
                                parts.containsKey(place.group(2))
                                        ? place.group(1) + "\n" + parts.get(place.group(2)) + "\n" + place.group(3)
                                        : place.group())));
    }

    /** A run that is stopped midway leaves whole files. */
    private void replace(String name, String text) throws IOException {
        Files.move(
                Files.writeString(directory.resolve(name + ".new"), text),
                directory.resolve(name),
                StandardCopyOption.ATOMIC_MOVE);
    }
}
