package io.sluice.server.result;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The rules of a result in CSV and in JSON, for the prompt and the HTTP API alike. */
public final class ResultFiles {
    private static final String STARTS_FORMULA = "=+-@\t\r";
    private static final Pattern NUMBER = Pattern.compile("[+-](\\d++(\\.\\d*+)?|\\.\\d++)([eE][+-]?\\d++)?");

    private ResultFiles() {}

    /** As in PostgreSQL, NULL is an empty field and the empty text is two quotes. */
    public static CsvWriter csv(Writer out) {
        return CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
    }

    /** Puts an apostrophe before text that a spreadsheet would run. */
    public static String forSpreadsheet(String text) {
        boolean isFormula = !text.isEmpty()
                && STARTS_FORMULA.indexOf(text.charAt(0)) >= 0
                && !NUMBER.matcher(text).matches();
        return isFormula ? "'" + text : text;
    }

    /** A join can give two columns one name, and JSON readers keep only the last of such keys. */
    public static List<String> distinctKeys(List<String> columns) {
        Set<String> keys = new LinkedHashSet<>();
        for (String column : columns) {
            String key = column;
            for (int copy = 2; keys.contains(key) || (copy > 2 && columns.contains(key)); copy++) {
                key = column + "_" + copy;
            }
            keys.add(key);
        }
        return List.copyOf(keys);
    }
}
