package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Column;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.files.Spellings.Convention;
import io.sluice.files.Spellings.Readings;
import io.sluice.formats.TextValues;
import org.jspecify.annotations.Nullable;

/** A column of a CSV file, and how its values are spelled. */
record CsvColumn(Column column, int cell, Convention convention) {
    private static final String MIDNIGHT = "T00:00(:00([.]0+)?)?$";

    /** Appends the cell's value and returns null, or appends nothing and says what is wrong. */
    @Nullable String append(Cells cells, boolean quotesAll, TextValues values, VectorBuilder builder) {
        boolean isText = column.type().kind() == DataType.Kind.VARCHAR;
        if (isText && cells.isQuoted(cell)) {
            byte[] text = cells.unquote(cell);
            if (cells.end > 0 || !quotesAll) {
                return values.append(text, 0, cells.end, builder) ? null : misfit();
            }
        }
        if (!cells.select(cell)) {
            builder.appendNull();
            return null;
        }
        if ((convention == Convention.FIRST || !isNumber() || !hasPoint(cells))
                && values.append(cells.data, cells.start, cells.end, builder)) {
            return null;
        }
        return isText || cells.end - cells.start > Spellings.MAX_LENGTH
                ? misfit()
                : appendSpelled(Spellings.plain(cells.selectedText()), values, builder);
    }

    private @Nullable String appendSpelled(String text, TextValues values, VectorBuilder builder) {
        if (text.isEmpty() || Spellings.isMissing(text)) {
            builder.appendNull();
            return null;
        }
        Readings readings =
                isNumber() ? Spellings.number(text) : isDate() ? Spellings.date(text) : new Readings(text, text);
        String value = readings.under(convention);
        if (value != null) {
            boolean isDay = column.type().kind() == DataType.Kind.DATE && value.indexOf('T') > 0;
            byte[] bytes = (isDay ? value.replaceFirst(MIDNIGHT, "") : value).getBytes(UTF_8);
            return values.append(bytes, 0, bytes.length, builder) ? null : misfit();
        }
        if (readings.isAmbiguous()) {
            return "column '" + column.name() + "' holds "
                    + (isDate()
                            ? "a date that could have the day or the month first. Set date-order"
                            : "a number whose point or comma could mark decimals or thousands. Set decimal-mark")
                    + ", or head the column " + column.name() + ":string";
        }
        Double special = Spellings.notFinite(text);
        if (special != null && builder instanceof DoubleVector.Builder doubles) {
            doubles.append(special);
            return null;
        }
        return misfit();
    }

    private String misfit() {
        return column.type().kind() == DataType.Kind.VARCHAR
                ? "column '" + column.name() + "' is not UTF-8 text. Save the file as UTF-8, or set its encoding"
                : "column '" + column.name() + "' holds a value that does not fit " + column.type();
    }

    private boolean isNumber() {
        return switch (column.type().kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> true;
            default -> false;
        };
    }

    private boolean isDate() {
        return column.type().kind() == DataType.Kind.DATE || column.type().kind() == DataType.Kind.TIMESTAMP;
    }

    private static boolean hasPoint(Cells cells) {
        for (int position = cells.start; position < cells.end; position++) {
            if (cells.data[position] == '.') {
                return true;
            }
        }
        return false;
    }
}
