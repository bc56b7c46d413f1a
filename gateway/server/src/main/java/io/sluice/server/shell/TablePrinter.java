package io.sluice.server.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** An aligned table. The first rows set the widths. A wider value pushes its row out of line, and is never cut. */
final class TablePrinter implements RowPrinter {
    private static final int MEASURED_ROWS = 1000;
    private static final int MAX_PADDED_WIDTH = 200;
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private record Cell(String text, int width, boolean alignRight) {
        static Cell of(@Nullable Object value) {
            // A record must not be able to send commands to the terminal.
            String text = value == null
                    ? "NULL"
                    : CONTROL.matcher(Cells.text(value))
                            .replaceAll(control -> escape(control.group().charAt(0)));
            return new Cell(text, new AttributedString(text).columnLength(), value instanceof Number);
        }

        private static String escape(char control) {
            return switch (control) {
                case '\n' -> "\\\\n";
                case '\r' -> "\\\\r";
                case '\t' -> "\\\\t";
                default -> "\\\\u%04x".formatted((int) control);
            };
        }
    }

    private final Writer out;
    private final int[] widths;
    private final List<List<Cell>> held = new ArrayList<>();
    private boolean measured;

    /** The lines of SHOW CREATE TABLE get no frame, so that they can be copied into a file. */
    private final boolean bare;

    TablePrinter(Writer out, List<String> columns) {
        this.out = out;
        this.widths = new int[columns.size()];
        this.bare = columns.equals(List.of("yaml"));
        held.add(columns.stream().map(Cell::of).toList());
    }

    @Override
    public void print(List<@Nullable Object> row) throws IOException {
        List<Cell> cells = row.stream().map(Cell::of).toList();
        if (bare) {
            out.write(cells.get(0).text() + "\n");
            return;
        }
        if (measured) {
            write(cells);
            return;
        }
        held.add(cells);
        if (held.size() > MEASURED_ROWS) {
            writeHeld();
        }
    }

    @Override
    public void finish() throws IOException {
        if (bare) {
            return;
        }
        if (!measured) {
            writeHeld();
        }
        writeRule();
    }

    private void writeHeld() throws IOException {
        for (List<Cell> row : held) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(
                        widths[column],
                        Math.min(MAX_PADDED_WIDTH, row.get(column).width()));
            }
        }
        writeRule();
        write(held.get(0));
        writeRule();
        for (List<Cell> row : held.subList(1, held.size())) {
            write(row);
        }
        held.clear();
        measured = true;
    }

    private void write(List<Cell> row) throws IOException {
        for (int column = 0; column < widths.length; column++) {
            Cell cell = row.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - cell.width()));
            out.write("| " + (cell.alignRight() ? padding + cell.text() : cell.text() + padding) + " ");
        }
        out.write("|\n");
    }

    private void writeRule() throws IOException {
        out.write("+"
                + String.join(
                        "+",
                        IntStream.of(widths)
                                .mapToObj(width -> "-".repeat(width + 2))
                                .toList()) + "+\n");
    }
}
