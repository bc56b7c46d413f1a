package io.sluice.files;

import io.sluice.conformance.TableConformance;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;

class JsonConformanceTest extends TableConformance {
    @TempDir
    static Path directory;

    @Override
    protected Fixture createFixture() {
        List<List<Object>> rows = LongStream.range(0, 300)
                .mapToObj(id -> Arrays.<Object>asList(id, id % 5 == 0 ? null : "]}, " + id, List.of(id, 1L)))
                .toList();
        Folder folder = new Folder(directory, null);
        folder.write(
                "things.json",
                rows.stream()
                        .map(row -> "{\"id\": %s,\n \"name\": %s, \"tags\": %s}"
                                .formatted(
                                        row.get(0), row.get(1) == null ? null : "\"" + row.get(1) + "\"", row.get(2)))
                        .collect(Collectors.joining(",\n" + " ".repeat(4000), "[\n", "\n]\n")));
        return new Fixture(folder.source(), "things", List.of("id", "name", "tags"), rows);
    }
}
