package io.sluice.files;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.formats.csv.CsvDialect;
import java.nio.charset.Charset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a file cannot say of itself. Each is null unless the operator states it.
 *
 * @param headerLine the line that names the columns, or 0 if there is none
 */
public record FileOptions(
        @Nullable String encoding,
        @Nullable String delimiter,
        @Nullable String quote,
        @Nullable Integer headerLine,
        @Nullable DateOrder dateOrder,
        @Nullable String decimalMark) {
    static final FileOptions NONE = new FileOptions(null, null, null, null, null, null);

    public enum DateOrder {
        DAY_FIRST,
        MONTH_FIRST
    }

    public FileOptions {
        checkArgument(
                encoding == null || (encoding.matches("\\w[\\w.:+-]*") && Charset.isSupported(encoding)),
                "the encoding is a name such as windows-1252, UTF-16 or GB18030");
        checkArgument(headerLine == null || headerLine >= 0, "header-line is a line's number, or 0 for no header");
        CsvDialect checked = dialect(first(delimiter, ","), quote, decimalMark);
        delimiter = delimiter == null ? null : checked.delimiter();
    }

    FileOptions or(FileOptions defaults) {
        return new FileOptions(
                first(encoding, defaults.encoding),
                first(delimiter, defaults.delimiter),
                first(quote, defaults.quote),
                first(headerLine, defaults.headerLine),
                first(dateOrder, defaults.dateOrder),
                first(decimalMark, defaults.decimalMark));
    }

    CsvDialect dialect(String foundDelimiter) {
        return dialect(foundDelimiter, quote, decimalMark);
    }

    private static CsvDialect dialect(@Nullable String delimiter, @Nullable String quote, @Nullable String mark) {
        return new CsvDialect(
                Objects.requireNonNullElse(delimiter, ","),
                Objects.requireNonNullElse(quote, "\""),
                "",
                Objects.requireNonNullElse(mark, "."));
    }

    private static <T> @Nullable T first(@Nullable T own, @Nullable T fallback) {
        return own == null ? fallback : own;
    }
}
