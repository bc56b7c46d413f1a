package io.sluice.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.DecimalVector;
import io.sluice.api.batch.DoubleVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Encoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Output;
import io.sluice.formats.Refusals;
import io.sluice.formats.TextPrinter;
import java.util.Arrays;
import java.util.List;

/** Writes rows as lines with no line break. A field is quoted only if it would otherwise read as something else. */
final class CsvEncoder implements Encoder {
    private static final int BYTE_ORDER_MARK_START = 0xEF;

    private final List<Column> all;
    /** For each field its place among the given columns, or -1. */
    private final int[] sources;

    private final CsvDialect dialect;
    private final byte[] nullText;
    private final byte delimiter;
    private final Output out = new Output();
    private final Output field = new Output();
    private final TextPrinter printer = new TextPrinter();
    private final CsvDecoder reader;

    CsvEncoder(List<Column> all, List<Column> given, CsvDialect dialect) {
        List<String> names = given.stream().map(Column::name).toList();
        this.all = all;
        this.sources = all.stream().map(Column::name).mapToInt(names::indexOf).toArray();
        this.dialect = dialect;
        this.nullText = dialect.nullText().getBytes(UTF_8);
        this.delimiter = (byte) dialect.delimiter().charAt(0);
        this.reader = new CsvDecoder(all, List.of(), dialect);
    }

    @Override
    public byte[] encode(List<Vector> columns, int row) {
        out.truncate(0);
        for (int index = 0; index < sources.length; index++) {
            if (index > 0) {
                out.put(delimiter);
            }
            if (sources[index] < 0 || columns.get(sources[index]).isNull(row)) {
                out.put(nullText);
            } else {
                write(columns.get(sources[index]), row, all.get(index).name());
            }
        }
        // A line can still be unreadable as a whole, as when each field holds the name of its column.
        Fault fault = reader.decode(out.data(), 0, out.size(), new VectorBuilder[0]);
        if (fault != null) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "Cannot write the row as CSV that reads back: " + fault.reason());
        }
        return out.copy();
    }

    private void write(Vector vector, int row, String name) {
        field.truncate(0);
        printer.print(vector, row, field);
        byte[] text = field.data();
        int size = field.size();
        boolean hasPoint = vector instanceof DecimalVector || vector instanceof DoubleVector;
        for (int index = 0; hasPoint && index < size; index++) {
            text[index] = text[index] == '.' ? (byte) dialect.decimalMark().charAt(0) : text[index];
        }
        boolean looksNull = size == 0 || Arrays.equals(text, 0, size, nullText, 0, nullText.length);
        if (looksNull && vector.type().kind() != DataType.Kind.VARCHAR) {
            throw Refusals.of(ErrorCode.INVALID_ARGUMENT, name, "in CSV this value would read as NULL");
        }
        if (size == 0 && nullText.length > 0 && all.size() > 1) {
            return;
        }
        if (looksNull || needsQuotes(text, size)) {
            quote(text, size, name);
        } else {
            out.put(text, 0, size);
        }
    }

    private boolean needsQuotes(byte[] text, int size) {
        int quote = dialect.quote().isEmpty() ? delimiter : dialect.quote().charAt(0);
        for (int index = 0; index < size; index++) {
            if (text[index] == delimiter || text[index] == quote || CsvLine.isLineBreak(text[index])) {
                return true;
            }
        }
        return out.size() == 0
                && (text[0] & 0xFF) == BYTE_ORDER_MARK_START
                && new String(text, 0, size, UTF_8).startsWith("\uFEFF");
    }

    private void quote(byte[] text, int size, String name) {
        if (dialect.quote().isEmpty()) {
            throw Refusals.of(
                    ErrorCode.INVALID_ARGUMENT,
                    name,
                    "the table's CSV has no quote, so a value cannot hold the delimiter or a line break, or look like NULL");
        }
        char quote = dialect.quote().charAt(0);
        out.put(quote);
        for (int index = 0; index < size; index++) {
            if (text[index] == quote) {
                out.put(quote);
            }
            out.put(text[index]);
        }
        out.put(quote);
    }
}
