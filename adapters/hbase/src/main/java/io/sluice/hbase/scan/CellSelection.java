package io.sluice.hbase.scan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.BytePatterns;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.codec.Cover;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.FamilyFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.filter.RegexStringComparator;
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
public record CellSelection(List<CellColumn> columns, Constraint constraint, Statistics statistics, boolean everyCell)
        implements Selection {
    /** Each is tried on each row. */
    private static final int MAX_ALTERNATIVES = 200;

    private static final int MAX_COMPARED_QUALIFIERS = 8;

    /** Up to this, a row's other cells cost less to send than to filter out. */
    private static final int SPARE_BYTES_IN_A_SCAN = 100;
    /** More, because the server parses a copy of the filter for each get. */
    private static final int SPARE_BYTES_IN_A_GET = 1000;

    static Scan keysOnly() {
        return new Scan().setFilter(new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter()));
    }

    @Override
    public Scan scan(Use use) {
        Scan scan = new Scan();
        List<Filter> filters = new ArrayList<>();
        if (use != Use.GETS) {
            if (columns.isEmpty() && !everyCell) {
                return keysOnly();
            }
            columns.stream().flatMap(column -> Stream.ofNullable(test(column))).forEach(filters::add);
        }
        if (!everyCell) {
            if (columns.stream().anyMatch(column -> !valuesOf(column).includesNull())) {
                nameCells(scan);
            } else if (statistics.bytesBeside(columns)
                    > (use == Use.GETS ? SPARE_BYTES_IN_A_GET : SPARE_BYTES_IN_A_SCAN)) {
                filters.add(columns.isEmpty() ? keysOnly().getFilter() : cellsAndFirst(use));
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

    private Filter cellsAndFirst(Use use) {
        List<Filter> passed = new ArrayList<>(List.of(new FirstKeyOnlyFilter()));
        columns.stream()
                .filter(column -> column.cell() == null)
                .forEach(map -> passed.add(new FamilyFilter(
                        CompareOperator.EQUAL, new BinaryComparator(map.family().bytes()))));
        byte[][] qualifiers = columns.stream()
                .flatMap(column -> Stream.ofNullable(column.cell()))
                .map(CellName::qualifier)
                .distinct()
                .map(Binary::bytes)
                .toArray(byte[][]::new);
        // The prefix filter looks qualifiers up, but seeks within the row, which is unsafe in reverse.
        if (qualifiers.length > MAX_COMPARED_QUALIFIERS && use != Use.REVERSE_SCAN) {
            passed.add(new MultipleColumnPrefixFilter(qualifiers));
        } else {
            for (byte[] qualifier : qualifiers) {
                passed.add(new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(qualifier)));
            }
        }
        return new FilterList(FilterList.Operator.MUST_PASS_ONE, passed);
    }

    /** Passes the rows whose cell may hold a wanted value, or may not decode. One pattern is faster than a list. */
    private @Nullable Filter test(CellColumn column) {
        ValueSet values = valuesOf(column);
        CellName cell = column.cell();
        String regular = values.isAll() ? null : column.codec().regularBytes();
        Cover cover = regular == null ? null : column.codec().coverWithNull(values);
        if (cell == null || regular == null || cover == null || cover.ranges().encloses(ByteRanges.ALL)) {
            return null;
        }
        RegexStringComparator unwanted = new RegexStringComparator(
                BytePatterns.outside(cover.size() > MAX_ALTERNATIVES ? cover.hull() : cover, regular), Pattern.DOTALL);
        unwanted.setCharset(ISO_8859_1);
        SingleColumnValueFilter filter = new SingleColumnValueFilter(
                cell.family().bytes(), cell.qualifier().bytes(), CompareOperator.NOT_EQUAL, unwanted);
        filter.setFilterIfMissing(!values.includesNull());
        return filter;
    }
}
