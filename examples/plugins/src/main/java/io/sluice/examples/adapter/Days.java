package io.sluice.examples.adapter;

import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** A row for each day of some years. Each year is a split, and a condition on {@code year} leaves out the others. */
record Days(int firstYear, int lastYear) implements Table {
    private record Year(int number) implements Split {}

    @Override
    public List<Column> columns() {
        return List.of(
                Column.of("date", DataType.DATE),
                Column.of("year", DataType.INTEGER),
                Column.of("weekday", DataType.VARCHAR));
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        return IntStream.rangeClosed(firstYear, lastYear)
                .filter(year -> request.constraint().valuesOf("year").contains((long) year))
                .<Split>mapToObj(Year::new)
                .toList();
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        LocalDate first = LocalDate.ofYearDay(((Year) split).number(), 1);
        List<List<Object>> rows = first.datesUntil(first.plusYears(1))
                .map(day -> request.columns().stream()
                        .map(column -> value(column, day))
                        .toList())
                .toList();
        context.countRead(rows.size(), 0);
        return SplitReader.of(List.of(
                Batch.ofRows(request.columns().stream().map(Column::type).toList(), rows)));
    }

    private static Object value(Column column, LocalDate day) {
        return switch (column.name()) {
            case "date" -> Long.valueOf(day.toEpochDay());
            case "year" -> Long.valueOf(day.getYear());
            default -> day.getDayOfWeek().name();
        };
    }
}
