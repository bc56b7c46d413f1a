package io.sluice.files;

import io.sluice.files.Headings.Heading;
import io.sluice.files.Spellings.Convention;
import io.sluice.files.Spellings.Readings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a CSV file from all of its rows. */
final class CsvFinder implements Layout.Finder {
    private static final Pattern TOTAL =
            Pattern.compile("(?iu)(grand )?(totals?|totale|totaal|sum|summe|gesamt|итого|合计|总计|合計):?");
    private static final int MAX_TOTAL_BYTES = 13;
    private static final double ROUNDING = 1e-9;

    /** A row whose meaning depends on the others. */
    private record Held(Records record, List<String> cells) {}

    private final DataFile file;
    private final Header header;
    private final Framing framing;
    private final List<Heading> headings;
    private final ColumnSurvey[] surveys;
    private final CsvRow row;
    private final Matcher total = TOTAL.matcher("");
    private long rows;
    private boolean quotesAll = true;
    private @Nullable Held first;
    private @Nullable Held last;

    CsvFinder(DataFile file, Header header) {
        this.file = file;
        this.header = header;
        framing = Framing.of(header.dialect());
        headings = Headings.of(file, header.names());
        surveys = headings.stream()
                .map(heading -> new ColumnSurvey(heading.type()))
                .toArray(ColumnSurvey[]::new);
        row = new CsvRow(header);
    }

    @Override
    public Framing framing() {
        return framing;
    }

    @Override
    public int start() {
        return header.end();
    }

    @Override
    public boolean add(Records record) {
        if (!row.read(record) || row.damage() != null) {
            return true;
        }
        Held before = last;
        last = null;
        if (rows++ == 0) {
            first = hold(record);
        } else if (rows > 2 && beginsWithTotal()) {
            last = hold(record);
        } else {
            survey(record);
        }
        if (before != null) {
            release(before);
        }
        return true;
    }

    private void survey(Records record) {
        for (int cell = 0; cell < surveys.length; cell++) {
            quotesAll = quotesAll && row.cells.isQuoted(cell);
            if (row.cells.select(cell)) {
                surveys[cell].add(row.cells, record);
            }
        }
    }

    private Held hold(Records record) {
        byte[] bytes = record.copy();
        Records copy = new Records(framing, bytes, 0, bytes.length, record.offset(), record.line(), true);
        copy.next();
        return new Held(
                copy,
                row.cells.texts().stream()
                        .limit(surveys.length)
                        .map(String::strip)
                        .toList());
    }

    private void release(Held held) {
        row.read(held.record());
        survey(held.record());
    }

    private boolean beginsWithTotal() {
        Cells cells = row.cells;
        for (int cell = 0; cell < cells.count; cell++) {
            if (cells.select(cell)) {
                byte initial = cells.data[cells.start];
                return cells.end - cells.start <= MAX_TOTAL_BYTES
                        && (initial < 0 || "tsg".indexOf(initial | 0x20) >= 0)
                        && total.reset(cells.selectedText()).matches();
            }
        }
        return false;
    }

    @Override
    public Layout finish() {
        if (first != null) {
            refuseUnits(first);
            release(first);
        }
        if (last != null && !addsUp(last)) {
            release(last);
            last = null;
        }
        return last == null
                ? new CsvLayout(header, columns(), quotesAll, -1, 0)
                : new CsvLayout(
                        header,
                        columns(),
                        quotesAll,
                        last.record().offset(),
                        last.record().line());
    }

    /** Left in, a second row of headings would be counted as data and turn every number into text. */
    private void refuseUnits(Held held) {
        int misfits = 0;
        int others = 0;
        for (int cell = 0; cell < held.cells().size(); cell++) {
            String text = held.cells().get(cell);
            ColumnSurvey alone = new ColumnSurvey(null);
            row.read(held.record());
            if (row.cells.select(cell) && !Spellings.isMissing(text) && Spellings.notFinite(text) == null) {
                alone.add(row.cells, held.record());
                if (alone.isTyped() || Spellings.isNumberOrDate(text)) {
                    return;
                }
                boolean misfit = surveys[cell].isTyped() && headings.get(cell).type() == null;
                misfits += misfit ? 1 : 0;
                others += misfit ? 0 : 1;
            }
        }
        if (rows > 2 && surveys.length > 1 && misfits > (others == 0 ? 0 : 1)) {
            throw file.refusal(
                    "line " + held.record().line() + " has text above columns of numbers or dates, like a row"
                            + " of units or a second header. Remove it, or head such columns name:string");
        }
    }

    private boolean addsUp(Held held) {
        for (int cell = 0; cell < held.cells().size(); cell++) {
            String text = held.cells().get(cell);
            Readings readings =
                    text.length() > Spellings.MAX_LENGTH ? Readings.NONE : Spellings.number(Spellings.plain(text));
            if (isClose(readings.first(), surveys[cell].sums[0]) || isClose(readings.second(), surveys[cell].sums[1])) {
                return true;
            }
        }
        return false;
    }

    /** A total may show fewer digits than the values that it adds up. */
    private static boolean isClose(@Nullable String number, double sum) {
        if (number == null || sum == 0) {
            return false;
        }
        BigDecimal written = new BigDecimal(number);
        return Math.abs(written.doubleValue() - sum) <= written.ulp().doubleValue() / 2 + ROUNDING * Math.abs(sum);
    }

    private List<CsvColumn> columns() {
        String delimiter = header.dialect().delimiter();
        Votes marks = new Votes();
        Votes orders = new Votes();
        for (ColumnSurvey survey : surveys) {
            if (survey.isTyped()) {
                orders.add(survey.orders);
                if (!mayBeLists(survey)) {
                    marks.add(survey.marks);
                }
            }
        }
        FileOptions options = file.options();
        List<CsvColumn> columns = new ArrayList<>();
        for (int cell = 0; cell < surveys.length; cell++) {
            ColumnSurvey survey = surveys[cell];
            Heading heading = headings.get(cell);
            // Files with a decimal comma have semicolons, so elsewhere 1.234 is what a program would take it for.
            Convention usual = survey.hasComma() || delimiter.equals(";") ? Convention.UNKNOWN : Convention.FIRST;
            Convention mark = options.decimalMark() == null
                    ? survey.marks.or(marks.conflict() ? usual : marks.or(usual))
                    : options.decimalMark().equals(".") ? Convention.FIRST : Convention.SECOND;
            Convention order = options.dateOrder() == null
                    ? survey.orders.or(orders.or(Convention.UNKNOWN))
                    : options.dateOrder() == FileOptions.DateOrder.DAY_FIRST ? Convention.FIRST : Convention.SECOND;
            String doubt =
                    mayBeLists(survey) ? "its commas could separate items or mark decimals. Set decimal-mark" : "";
            if (heading.isNamed() || !survey.isEmpty() || header.bytes().length == 0) {
                columns.add(survey.finish(heading.name(), cell, mark, order, doubt));
            }
        }
        return columns;
    }

    /** In a file of commas, "1,5" can as well be two items. */
    private boolean mayBeLists(ColumnSurvey survey) {
        return survey.marks.onlySecond
                && header.dialect().delimiter().equals(",")
                && file.options().decimalMark() == null;
    }
}
