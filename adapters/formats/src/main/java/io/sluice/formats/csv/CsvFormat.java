package io.sluice.formats.csv;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Column;
import io.sluice.formats.Decoder;
import io.sluice.formats.Encoder;
import io.sluice.formats.Format;
import java.io.Serializable;
import java.util.List;

/** Records that are one line each, whose fields are the columns in order. */
public record CsvFormat(List<Column> columns, CsvDialect dialect) implements Format, Serializable {
    public CsvFormat {
        columns = List.copyOf(columns);
        checkArgument(!columns.isEmpty(), "the format csv needs columns, one for each field in order");
        for (Column column : columns) {
            checkArgument(!column.type().isNested(), "the CSV column %s cannot have a nested type", column.name());
        }
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return new CsvDecoder(columns, wanted, dialect);
    }

    @Override
    public Encoder encoder(List<Column> given) {
        return new CsvEncoder(columns, given, dialect);
    }
}
