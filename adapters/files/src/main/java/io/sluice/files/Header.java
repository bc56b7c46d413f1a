package io.sluice.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.sluice.formats.TextValues;
import io.sluice.formats.csv.CsvDialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The delimiter of a file, and the row that names its columns.
 *
 * @param names as written; empty for a column that has none
 * @param bytes the row, to know it again where files were joined
 * @param end where the data begins
 */
@SuppressWarnings("ArrayRecordComponent") // Headers are never compared.
record Header(CsvDialect dialect, List<String> names, byte[] bytes, int end) {
    private static final int SAMPLE_ROWS = 100;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\p{Punct}\t&&[^\"]])\"?[\r\n]");
    private static final Pattern PERIOD = Pattern.compile("(18|19|20|21)\\d\\d([-/.].*)?|.*[-/. ](19|20)\\d\\d");

    private record Row(List<String> cells, long line, int start, int end, boolean followsGap) {
        long filled() {
            // A data frame's index has no name.
            return cells.stream().filter(cell -> !cell.isEmpty()).count()
                    + (cells.size() > 1 && cells.get(0).isEmpty() ? 1 : 0);
        }

        boolean hasValues() {
            return cells.stream().anyMatch(Spellings::isNumberOrDate);
        }

        /** Years and dates can head the columns of a report, but other numbers mean that this is data. */
        boolean canBeHeader() {
            List<String> values =
                    cells.stream().filter(Spellings::isNumberOrDate).toList();
            return values.isEmpty()
                    || (values.size() > 1
                            && !Spellings.isNumberOrDate(cells.get(0))
                            && values.stream().allMatch(PERIOD.asMatchPredicate()));
        }
    }

    /** The first rows, as one delimiter splits them. */
    private record Sample(CsvDialect dialect, List<Row> rows, int usualWidth, int usualRows) {}

    static Header find(DataFile file, byte[] data, int from, int limit) {
        FileOptions options = file.options();
        Matcher stated = SEPARATOR_LINE.matcher(new String(data, from, Math.min(limit - from, 10), ISO_8859_1));
        boolean isStated = stated.lookingAt();
        int start = isStated ? from + stated.end() - 1 : from;
        // The first of these wins a tie, since a comma within each row's values is the likeliest.
        List<String> delimiters = List.of("\t", ";", ",", "|");
        String usual = file.extension().equals("csv") ? "," : "\t";
        if (options.delimiter() != null || isStated) {
            usual = options.delimiter() != null ? options.delimiter() : stated.group(1);
            delimiters = List.of(usual);
        }
        Integer line = options.headerLine();
        Records lines = new Records(Framing.LINES, data, start, limit, 0, 1, true);
        long firstLine = 1;
        // What is above a stated header need not be CSV at all.
        while (line != null && firstLine < line && lines.next()) {
            start = lines.start;
            firstLine = lines.line();
        }
        Sample best = new Sample(options.dialect(usual), List.of(), 0, 0);
        for (String delimiter : delimiters) {
            Sample other = sample(options.dialect(delimiter), data, start, limit, firstLine);
            if (other.usualRows() > best.usualRows() || (best.usualRows() == 0 && delimiter.equals(usual))) {
                best = other;
            }
        }
        if (!TextValues.looksLikeText(Arrays.copyOfRange(data, start, Framing.LINES.end(data, start, limit)))) {
            throw file.refusal("it is not UTF-8 text. Save it as UTF-8, or set its encoding");
        }
        if (best.rows().isEmpty()) {
            throw file.refusal(
                    new String(data, start, limit - start, ISO_8859_1).isBlank()
                            ? "it is empty, so it has no columns"
                            : "no header is found in its first megabyte. Check that its quotes are closed");
        }
        if (line != null && line == 0) {
            return new Header(best.dialect(), Collections.nCopies(best.usualWidth(), ""), new byte[0], start);
        }
        Row header = line == null ? choose(file, best) : best.rows().get(0);
        if (line != null && header.line() != line) {
            throw file.refusal("header-line is " + line + ", but that line holds no names");
        }
        byte[] bytes = Arrays.copyOfRange(data, header.start(), header.end());
        if (!TextValues.looksLikeText(bytes)) {
            throw file.refusal("line " + header.line() + " is not UTF-8 text. Save it as UTF-8, or set its encoding");
        }
        return new Header(best.dialect(), header.cells(), bytes, header.end());
    }

    private static Sample sample(CsvDialect dialect, byte[] data, int start, int limit, long firstLine) {
        Records records = new Records(Framing.of(dialect), data, start, limit, 0, firstLine, limit < data.length);
        Cells cells = new Cells(dialect);
        List<Row> rows = new ArrayList<>();
        Multiset<Integer> widths = HashMultiset.create();
        long nextLine = firstLine;
        while (rows.size() < SAMPLE_ROWS && records.next()) {
            cells.split(data, records.start, records.end);
            if (cells.damage == null && cells.isEmptyFrom(0)) {
                continue;
            }
            List<String> texts = cells.texts().stream()
                    .map(CharMatcher.whitespace()::trimFrom)
                    .toList();
            rows.add(new Row(texts, records.line(), records.start, records.end, records.line() > nextLine));
            boolean isComment = data[records.start] == '#';
            nextLine = records.lineAt(records.end) + (isComment ? 0 : 1);
            widths.add(texts.size());
        }
        int usual = widths.elementSet().stream()
                .max(Comparator.<Integer>comparingInt(widths::count).thenComparing(Comparator.naturalOrder()))
                .orElse(0);
        return new Sample(dialect, rows, usual, usual > 1 ? widths.count(usual) : 0);
    }

    /** The first row, unless it is clearly a title. A row of data is never taken for the header. */
    private static Row choose(DataFile file, Sample sample) {
        List<Row> rows = sample.rows();
        Row first = rows.get(0);
        Row fullest = first;
        long most = -1;
        for (Row row : rows) {
            if (row.cells().size() == sample.usualWidth() && row.filled() > most) {
                fullest = row;
                most = row.filled();
            }
        }
        int index = rows.indexOf(fullest);
        if (index > 0 && first.filled() < most && fullest.canBeHeader()) {
            List<Row> below = rows.subList(index + 1, rows.size());
            boolean onlyTitlesAbove = rows.subList(0, index).stream().allMatch(row -> row.filled() <= 1);
            boolean valuesBelow = !below.isEmpty() && below.stream().allMatch(Row::hasValues);
            if (valuesBelow
                    ? fullest.followsGap() || onlyTitlesAbove || index == 1
                    : fullest.followsGap() && onlyTitlesAbove) {
                return fullest;
            }
            if (first.cells().size() != sample.usualWidth() || first.filled() <= 1 || fullest.followsGap()) {
                throw file.refusal(
                        "its header could be line %d or line %d. Remove what is above the header, or set header-line"
                                .formatted(first.line(), fullest.line()));
            }
        }
        if (first.cells().isEmpty()) {
            throw file.refusal("the quotes in its header, line " + first.line() + ", do not pair up");
        }
        if (!first.canBeHeader()) {
            throw file.refusal(
                    "line " + first.line() + " holds numbers or dates, so it may not be a header. Add a line of"
                            + " names, or set header-line to the header's line, or to 0 if there is none");
        }
        return first;
    }
}
