package io.sluice.files;

import io.sluice.conformance.TableConformance;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class CsvConformanceTest extends TableConformance {
    @TempDir
    static Path directory;

    @Override
    protected Fixture createFixture() {
        StringBuilder text = new StringBuilder("id,note,price,day\r\n");
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < 300; id++) {
            // Long values with line breaks give several splits, which cannot be cut at any line.
            String note = id % 7 == 0 ? null : "李\r\n" + id + ",\"x\"\n".repeat(id % 50 == 1 ? 50_000 : 1);
            BigDecimal price = BigDecimal.valueOf(id * 37 - 999, 2);
            rows.add(Arrays.asList(id, note, price, id * 11));
            text.append("%d,%s,%s,%s\r\n"
                    .formatted(
                            id,
                            note == null ? "" : '"' + note.replace("\"", "\"\"") + '"',
                            price,
                            LocalDate.ofEpochDay(id * 11)));
        }
        Folder folder = new Folder(directory, null);
        folder.write("notes.csv", text.toString());
        return new Fixture(folder.source(), "notes", List.of("id", "note", "price", "day"), rows);
    }
}
