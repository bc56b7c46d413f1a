package io.sluice.hbase.scan;

import com.google.common.collect.Range;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.codec.Cover;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ByteArrayComparable;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the cells of some columns, and has the servers drop rows that a constraint rules out.
 *
 * <p>HBase leaves out a row that has none of the cells that a scan names, but SQL wants it, with NULLs. So cells are
 * named only when the constraint needs one of them. Otherwise a filter passes them and each row's first cell.
 *
 * @param everyCell whether other cells are wanted too
 */
public record CellSelection(List<CellColumn> columns, Constraint constraint, boolean everyCell) implements Selection {
    /** Each is tried on each row. */
    private static final int MAX_TESTS_OF_A_CELL = 32;

    static Scan keysOnly() {
        return new Scan().setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    }

    @Override
    public Scan scan(boolean dropsRows) {
        if (columns.isEmpty() && !everyCell) {
            return keysOnly();
        }
        Scan scan = new Scan();
        List<Filter> filters = new ArrayList<>();
        if (dropsRows) {
            columns.stream().flatMap(column -> Stream.ofNullable(test(column))).forEach(filters::add);
        }
        if (!everyCell) {
            if (columns.stream().anyMatch(column -> !valuesOf(column).includesNull())) {
                nameCells(scan);
            } else {
                filters.add(cellsAndFirst());
            }
        }
        return filters.isEmpty()
                ? scan
                : scan.setFilter(filters.size() == 1 ? filters.get(0) : new FilterList(filters));
    }

    private ValueSet valuesOf(CellColumn column) {
        return constraint.valuesOf(column.column().name());
    }

    private void nameCells(Scan scan) {
        for (CellColumn column : columns) {
            if (column.cell() != null) {
                scan.addColumn(
                        column.family().bytes(), column.cell().qualifier().bytes());
            }
        }
        // Last, because naming a cell would narrow its family again.
        columns.stream()
                .filter(column -> column.cell() == null)
                .forEach(map -> scan.addFamily(map.family().bytes()));
    }

    private Filter cellsAndFirst() {
        List<Filter> passed = new ArrayList<>(List.of(new FirstKeyOnlyFilter()));
        List<byte[]> qualifiers = new ArrayList<>();
        for (CellColumn column : columns) {
            if (column.cell() == null) {
                passed.add(new FamilyFilter(
                        CompareOperator.EQUAL,
                        new BinaryComparator(column.family().bytes())));
            } else {
                qualifiers.add(column.cell().qualifier().bytes());
            }
        }
        if (!qualifiers.isEmpty()) {
            passed.add(new MultipleColumnPrefixFilter(qualifiers.stream()
                    .map(Binary::new)
                    .distinct()
                    .map(Binary::bytes)
                    .toArray(byte[][]::new)));
        }
        return new FilterList(FilterList.Operator.MUST_PASS_ONE, passed);
    }

    /** Passes the rows whose cell may hold a wanted value, or may not decode. */
    private @Nullable Filter test(CellColumn column) {
        ValueSet values = valuesOf(column);
        CellName cell = column.cell();
        ByteArrayComparable regular = values.isAll() ? null : column.codec().regularBytes();
        Cover cover = regular == null ? null : column.codec().coverWithNull(values);
        if (cell == null || regular == null || cover == null || cover.ranges().encloses(ByteRanges.ALL)) {
            return null;
        }
        if (cover.size() > MAX_TESTS_OF_A_CELL) {
            cover = cover.hull();
        }
        BiFunction<CompareOperator, ByteArrayComparable, Filter> comparison = (operator, operand) -> {
            SingleColumnValueFilter filter = new SingleColumnValueFilter(
                    cell.family().bytes(), cell.qualifier().bytes(), operator, operand);
            filter.setFilterIfMissing(!values.includesNull());
            return filter;
        };
        List<Filter> alternatives = new ArrayList<>();
        cover.points()
                .forEach(point ->
                        alternatives.add(comparison.apply(CompareOperator.EQUAL, new BinaryComparator(point))));
        for (Range<Binary> range : cover.ranges().asRanges()) {
            Filter from =
                    comparison.apply(CompareOperator.GREATER_OR_EQUAL, new BinaryComparator(ByteRanges.start(range)));
            byte[] stop = ByteRanges.stop(range);
            alternatives.add(
                    stop == null
                            ? from
                            : new FilterList(from, comparison.apply(CompareOperator.LESS, new BinaryComparator(stop))));
        }
        alternatives.add(comparison.apply(CompareOperator.NOT_EQUAL, regular));
        return new FilterList(FilterList.Operator.MUST_PASS_ONE, alternatives);
    }
}
