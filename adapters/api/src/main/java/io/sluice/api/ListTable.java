package io.sluice.api;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import java.util.List;
import java.util.function.Supplier;

/** A small table whose rows are listed anew for each scan, with values as {@link DataType} describes them. */
public final class ListTable implements Table {
    private record Whole() implements Split {}

    private final List<Column> columns;
    private final Supplier<? extends List<? extends List<?>>> rows;

    public ListTable(List<Column> columns, Supplier<? extends List<? extends List<?>>> rows) {
        this.columns = List.copyOf(columns);
        this.rows = rows;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        return List.of(new Whole());
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        Batch all = Batch.ofRows(columns.stream().map(Column::type).toList(), rows.get());
        context.countRead(all.size(), 0);
        List<String> names = columns.stream().map(Column::name).toList();
        return SplitReader.of(List.of(new Batch(
                all.size(),
                request.columns().stream()
                        .map(column -> all.column(names.indexOf(column.name())))
                        .toList())));
    }
}
