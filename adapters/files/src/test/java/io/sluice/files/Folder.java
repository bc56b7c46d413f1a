package io.sluice.files;

import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.type.DataType;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A directory of files, read as text that a test can compare. */
record Folder(Source source, Path directory) {
    Folder(Path directory, FileOptions options) {
        this(new FilesSourceFactory().create("files", new FilesSettings(directory, options, null)), directory);
    }

    Table write(String name, String text) {
        return write(name, text.getBytes(StandardCharsets.UTF_8));
    }

    Table write(String name, byte[] bytes) {
        try {
            Files.write(directory.resolve(name), bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        source.refreshTableNames();
        return source.table(name.substring(0, name.indexOf('.'))).orElseThrow();
    }

    static List<Column> columns(Table table) {
        return table.columns().stream().filter(Column::isVisible).toList();
    }

    static Batch read(Table table) {
        return Scans.read(table, ScanRequest.of(columns(table)), new TestContext());
    }

    /** The columns with their types, then each row. */
    static List<String> lines(Table table) {
        List<Column> columns = columns(table);
        List<String> lines = new ArrayList<>(List.of(columns.stream()
                .map(column -> column.name() + " " + column.type())
                .collect(Collectors.joining("|"))));
        for (List<Object> row : Scans.rows(table, ScanRequest.of(columns), new TestContext())) {
            lines.add(IntStream.range(0, row.size())
                    .mapToObj(index -> text(row.get(index), columns.get(index).type()))
                    .collect(Collectors.joining("|")));
        }
        return lines;
    }

    private static String text(Object value, DataType type) {
        if (value != null && type.equals(DataType.DATE)) {
            return LocalDate.ofEpochDay((Long) value).toString();
        }
        return String.valueOf(
                value != null && type.equals(DataType.TIMESTAMP) ? Instant.ofEpochMilli((Long) value) : value);
    }
}
