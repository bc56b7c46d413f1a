package io.sluice.engine.operator;

import com.google.common.collect.BoundType;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Ordering;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.function.Casts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table, and passes the demand on to it as far as that cannot change the answer. */
public final class ScanOperator implements Operator {
    private static final double UNKNOWN_ROWS = 1_000_000;

    /** What a store's client is taken to buffer for a reader, which fetches little as long as it reads little. */
    private static final long READER_BYTES = 4 << 20;

    private static final long READER_BYTES_PER_ROW = 512;

    private final String name;
    private final Table table;
    private final List<Column> outputs;
    private final List<Column> requested;
    private final int errorColumn;
    private final boolean keepsBadRows;
    private final boolean follows;
    private final BitSet vital = new BitSet();

    /**
     * @param keepsBadRows whatever the session's setting, for a query that names {@code _error}
     * @param vitalNames the columns of a row filter. Nobody can tell whose a row is if it lacks one, so it is left out.
     * @param follows whether the table is a log that is read as a stream
     */
    public ScanOperator(
            String name,
            Table table,
            List<Column> outputs,
            boolean keepsBadRows,
            Set<String> vitalNames,
            boolean follows) {
        this.follows = follows;
        this.name = name;
        this.table = table;
        this.outputs = outputs;
        this.keepsBadRows = keepsBadRows;
        this.errorColumn = Lists.transform(outputs, Column::role).indexOf(Column.Role.ERROR);
        this.requested = errorColumn < 0
                ? outputs
                : table.columns().stream()
                        .filter(column -> column.role() == Column.Role.DATA || placeOf(column, outputs) >= 0)
                        .filter(column -> column.role() != Column.Role.ERROR)
                        .toList();
        IntStream.range(0, requested.size())
                .filter(place -> vitalNames.contains(requested.get(place).name()))
                .forEach(vital::set);
    }

    @Override
    public List<DataType> types() {
        return Lists.transform(outputs, Column::type);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        ScanRequest request = request(execution, demand);
        boolean empty = request.constraint().isNone() || request.limit().orElse(1) == 0;
        List<Split> splits = empty
                ? List.of()
                : follows
                        ? List.of(table.follow(request, execution.state().streamStarts(), context(execution)))
                        : table.splits(request, context(execution));
        boolean lenient = isLenient(execution);
        SharedScans.Scan scan = new SharedScans.Scan(
                table,
                request,
                wider -> partitions(
                        table.splits(wider, execution.state().tally().counting(name, execution.state())),
                        wider,
                        execution));
        if (!splits.isEmpty() && !follows) {
            SharedScans.of(execution).add(scan);
        }
        return new Stage(
                () -> describe(request, splits)
                        + (scan.readers() > 1 ? "; read once for " + scan.readers() + " scans" : ""),
                List.of(),
                () ->
                        SharedScans.of(execution)
                                .take(scan)
                                .orElseGet(() -> partitions(splits, request, execution))
                                .stream()
                                .map(partition ->
                                        lenient ? partition.map(batch -> withNulls(batch, execution)) : partition)
                                .toList());
    }

    Table table() {
        return table;
    }

    List<Column> outputs() {
        return outputs;
    }

    boolean isLenient(Execution execution) {
        return keepsBadRows || execution.settings().nullsBadRecords();
    }

    QueryContext context(Execution execution) {
        return execution.state().tally().counting(name, execution.context());
    }

    private List<Partition> partitions(List<Split> splits, ScanRequest request, Execution execution) {
        return splits.stream()
                .<Partition>map(split -> () -> open(split, request, execution))
                .toList();
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        Constraint constraint = request(execution, demand).constraint();
        OptionalLong known = table.estimateRows(constraint);
        double rows = known.isPresent() ? (double) known.getAsLong() : UNKNOWN_ROWS;
        return constraint.isNone() ? 0 : table.enforces(constraint) ? rows : rows * FilterOperator.SELECTIVITY;
    }

    @Override
    public boolean deliversOrder(Execution execution, Demand demand) {
        List<SortKey> order = request(execution, demand).order();
        return !order.isEmpty() && table.canOrderBy(order);
    }

    @Override
    public boolean isKeyedBy(List<Integer> columns) {
        return !table.primaryKey().isEmpty()
                && columns.stream()
                        .anyMatch(column -> outputs.get(column)
                                .name()
                                .equals(table.primaryKey().get(0)));
    }

    @Override
    public boolean isLookup(Set<Integer> equated) {
        List<String> names = Lists.transform(outputs, Column::name);
        return table.looksUpPromptly()
                && !table.primaryKey().isEmpty()
                && table.primaryKey().stream().allMatch(part -> equated.contains(names.indexOf(part)));
    }

    private SplitReader open(Split split, ScanRequest request, Execution execution) {
        execution.state().expectRows(() -> {
            boolean byKey = !table.primaryKey().isEmpty()
                    && !request.constraint().valuesOf(table.primaryKey().get(0)).isAll();
            return byKey || follows || request.limit().isPresent()
                    ? 0
                    : table.estimateRows(request.constraint()).orElse(0);
        });
        Memory buffers = execution.memory().share("reading " + name);
        Partition rows = () -> table.open(split, request, context(execution));
        return rows.map(batch -> {
                    if (follows) {
                        execution.keepGrantsCurrent();
                    }
                    buffers.resize(Math.min(READER_BYTES, buffers.used() + READER_BYTES_PER_ROW * batch.size()));
                    return vital.isEmpty() || batch.badRows().isEmpty() ? batch : withVitalColumns(batch);
                })
                .closing(buffers::close)
                .open();
    }

    private Batch withVitalColumns(Batch batch) {
        int[] rows = IntStream.range(0, batch.size())
                .filter(row -> !BadRows.lacksAny(batch, row, vital))
                .toArray();
        return batch.select(rows, rows.length);
    }

    ScanRequest request(Execution execution, Demand whole) {
        // The conditions of a stream also say which partitions it follows, and where it ends.
        if (!execution.settings().pushdown() && !follows) {
            return ScanRequest.of(requested);
        }
        Demand demand = whole.through(column -> column == errorColumn ? -1 : column);
        Map<String, ValueSet> values = new HashMap<>();
        demand.values().forEach((column, set) -> values.put(outputs.get(column).name(), set));
        Constraint constraint = new Constraint(values);
        List<SortKey> order = sortKeys(demand.order());
        OptionalLong limit = table.enforces(constraint) ? demand.limit() : OptionalLong.empty();
        Optional<List<SortKey>> stored = order.isEmpty() ? Optional.empty() : storedOrder(order, constraint, List.of());
        return new ScanRequest(requested, constraint, stored.orElse(limit.isPresent() ? order : List.of()), limit);
    }

    /** This order as the table can give it. Leading key parts that have one value may come first, either way. */
    private Optional<List<SortKey>> storedOrder(List<SortKey> order, Constraint constraint, List<SortKey> fixed) {
        List<SortKey> whole = Stream.concat(fixed.stream(), order.stream()).toList();
        if (table.canOrderBy(whole)) {
            return Optional.of(whole);
        }
        return table.primaryKey().stream()
                .skip(fixed.size())
                .limit(1)
                .filter(part -> isOneValue(constraint.valuesOf(part)))
                .flatMap(part -> Stream.of(new SortKey(part, false, false), new SortKey(part, true, true)))
                .map(key -> Stream.concat(fixed.stream(), Stream.of(key)).toList())
                .flatMap(longer -> storedOrder(order, constraint, longer).stream())
                .findFirst();
    }

    private static boolean isOneValue(ValueSet values) {
        return !values.includesNull()
                && values.points().filter(points -> points.size() == 1).isPresent();
    }

    private List<SortKey> sortKeys(List<Ordering> order) {
        return order.stream()
                .map(key -> new SortKey(outputs.get(key.column()).name(), key.descending(), key.nullsFirst()))
                .toList();
    }

    /** Makes the bad rows ordinary ones, with their reasons in the error column. */
    private Batch withNulls(Batch batch, Execution execution) {
        if (!batch.badRows().isEmpty()) {
            warnOfNulls(execution);
        }
        List<Vector> columns = outputs.stream()
                .map(column ->
                        column.role() == Column.Role.ERROR ? batch.reasons() : batch.column(placeOf(column, requested)))
                .toList();
        return new Batch(batch.size(), columns);
    }

    void warnOfNulls(Execution execution) {
        if (!keepsBadRows) {
            execution
                    .context()
                    .warnOnce("Some values of " + name + " could not be read, and are NULL. Select _error to see why");
        }
    }

    private static int placeOf(Column column, List<Column> columns) {
        return Lists.transform(columns, Column::name).indexOf(column.name());
    }

    String describe(ScanRequest request, List<Split> splits) {
        List<String> parts = new ArrayList<>(List.of("columns " + Lists.transform(requested, Column::name)));
        for (Column column : requested) {
            ValueSet values = request.constraint().valuesOf(column.name());
            if (!values.isAll()) {
                parts.add(column.name() + " in " + describe(values, column.type()));
            }
        }
        request.order().forEach(key -> parts.add("order by " + key.column() + (key.descending() ? " desc" : "")));
        request.limit().ifPresent(limit -> parts.add("limit " + limit));
        if (!follows) {
            parts.add(splits.size() + (splits.size() == 1 ? " split" : " splits"));
        }
        return (follows ? "Follow " : "Scan ") + name + ": " + String.join("; ", parts);
    }

    private static String describe(ValueSet values, DataType type) {
        Function<Object, Object> show = bound -> bound instanceof Binary bytes
                ? (type.kind() == DataType.Kind.VARCHAR ? "'" + bytes.asText() + "'" : "x'" + bytes + "'")
                : Objects.requireNonNull(Casts.cast(bound, type, DataType.VARCHAR));
        List<Range<Comparable<?>>> ranges = values.ranges().asRanges().asList();
        Stream<String> shown = ranges.stream().limit(10).map(range -> {
            String low = range.hasLowerBound()
                    ? (range.lowerBoundType() == BoundType.CLOSED ? "[" : "(") + show.apply(range.lowerEndpoint())
                    : "(";
            String high = range.hasUpperBound()
                    ? show.apply(range.upperEndpoint()) + (range.upperBoundType() == BoundType.CLOSED ? "]" : ")")
                    : ")";
            return range.hasLowerBound() && ("[" + high).equals(low + "]") ? low.substring(1) : low + ".." + high;
        });
        return Stream.of(
                        shown,
                        ranges.size() > 10 ? Stream.of((ranges.size() - 10) + " more") : Stream.<String>empty(),
                        values.includesNull() ? Stream.of("NULL") : Stream.<String>empty())
                .flatMap(part -> part)
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
