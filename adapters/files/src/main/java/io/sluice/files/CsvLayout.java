package io.sluice.files;

import com.google.common.collect.Maps;
import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Fault;
import io.sluice.formats.TextValues;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a CSV file.
 *
 * @param quotesAll whether every cell is quoted, so that empty quotes are the only way to write NULL
 * @param totalsOffset where a row of totals begins, or -1
 */
record CsvLayout(Header header, List<CsvColumn> all, boolean quotesAll, long totalsOffset, long totalsLine)
        implements Layout {
    @Override
    public List<Column> columns() {
        return all.stream().map(CsvColumn::column).toList();
    }

    @Override
    public List<String> warnings(List<Column> wanted) {
        return Stream.concat(
                        Stream.of("line " + totalsLine + " holds the totals of the rows above it, and is left out")
                                .filter(warning -> totalsOffset >= 0),
                        wanted.stream()
                                .filter(column -> !column.remarks().isEmpty())
                                .map(column -> "column '" + column.name() + "': " + column.remarks()))
                .toList();
    }

    @Override
    public Rows rows(List<Column> wanted) {
        Map<String, CsvColumn> byName =
                Maps.uniqueIndex(all, column -> column.column().name());
        CsvColumn[] columns =
                wanted.stream().map(column -> byName.get(column.name())).toArray(CsvColumn[]::new);
        CsvRow row = new CsvRow(header);
        TextValues values = new TextValues();
        return new Rows() {
            @Override
            public boolean isRow(Records record) {
                return record.offset() != totalsOffset && row.read(record);
            }

            @Override
            public @Nullable Fault decode(Records record, VectorBuilder[] builders) {
                String damage = row.damage();
                if (damage != null) {
                    return Fault.ofRecord(builders, builders.length == 0 ? 0 : builders[0].size(), damage);
                }
                Fault fault = null;
                for (int index = 0; index < columns.length; index++) {
                    String problem = columns[index].append(row.cells, quotesAll, values, builders[index]);
                    if (problem != null) {
                        builders[index].appendNull();
                        fault = fault == null ? new Fault(new BitSet(), problem) : fault;
                        fault.columns().set(index);
                    }
                }
                return fault;
            }
        };
    }
}
