package io.sluice.hbase;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.Declaration;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteTarget;
import io.sluice.formats.Twins;
import io.sluice.hbase.codec.RawCodec;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPlanner;
import io.sluice.hbase.scan.CellColumn;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.scan.CellSelection;
import io.sluice.hbase.scan.FeedReader;
import io.sluice.hbase.scan.KeySplit;
import io.sluice.hbase.scan.RowDecoder;
import io.sluice.hbase.scan.SeenRow;
import io.sluice.hbase.scan.Splitter;
import io.sluice.hbase.write.Marker;
import io.sluice.hbase.write.RowTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/** A table with one row for each HBase row: the key's parts, then the newest value of each mapped cell. */
final class RowTable implements Table {
    private static final int MAX_VARIANTS = 256;

    /** What was known beyond the columns, which decides the types of {@code cells} and of a cell that is named. */
    record Facts(DataType keyType, Set<Binary> families, Set<CellName> binaryCells) {}

    private final KnownTable known;
    private final KeyLayout layout;
    private final Map<String, CellColumn> cellColumns = new LinkedHashMap<>();
    private final Facts facts;
    private final List<Column> columns;
    private final CellsTable cells;
    private final LoadingCache<Set<CellName>, RowTable> variants =
            Caffeine.newBuilder().maximumSize(MAX_VARIANTS).build(this::withCells);

    private final boolean identified;
    private final Supplier<WriteTarget> target = Suppliers.memoize(this::newTarget);

    RowTable(KnownTable known, KeyLayout layout, List<CellColumn> cellColumns, Facts facts) {
        this(known, layout, cellColumns, facts, false);
    }

    /** @param identified whether UPDATE and DELETE choose from it */
    private RowTable(
            KnownTable known, KeyLayout layout, List<CellColumn> cellColumns, Facts facts, boolean identified) {
        this.identified = identified;
        this.known = known;
        this.layout = layout;
        this.facts = facts;
        cellColumns.forEach(column -> this.cellColumns.put(column.column().name(), column));
        List<Column> all = new ArrayList<>();
        layout.parts().forEach(part -> all.add(part.column()));
        cellColumns.forEach(column -> all.add(column.column()));
        all.add(Column.ERROR);
        if (identified) {
            all.add(SeenRow.COLUMN);
        }
        this.columns = List.copyOf(all);
        this.cells = new CellsTable(known, facts.keyType(), facts.families());
    }

    boolean readsAs(RowTable other) {
        return columns.equals(other.columns) && facts.equals(other.facts);
    }

    WriteTarget target() {
        return target.get();
    }

    private WriteTarget newTarget() {
        List<CellColumn> mapped = List.copyOf(cellColumns.values());
        return new RowTarget(
                known.schema() + "." + known.name(),
                known.remote(),
                new RowTable(known, layout, mapped, facts, true),
                layout,
                mapped,
                Marker.of(mapped, facts.families(), known.mapping().isPhoenix()));
    }

    Table cells() {
        return cells;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public List<String> primaryKey() {
        return layout.names();
    }

    @Override
    public List<String> uniqueKey() {
        return layout.partsAreUnique() ? layout.names() : List.of();
    }

    @Override
    public Map<String, Object> declaration() {
        return Declaration.of(known.mapping().pinned(known.name(), facts.keyType(), cellColumns.values()));
    }

    @Override
    public Optional<Blueprint> blueprint() {
        return identified ? Optional.empty() : Optional.of(new Blueprint(declaration(), null));
    }

    /** A map holds a whole family, with the cells that other columns show. */
    @Override
    public boolean isRaw(Column column) {
        return !column.isVisible() || column.type().kind() == DataType.Kind.MAP;
    }

    @Override
    public Table withColumnsNamed(Set<String> identifiers) {
        Set<CellName> named = ImmutableSortedSet.copyOf(identifiers.stream()
                .filter(name ->
                        !cellColumns.containsKey(name) && !layout.names().contains(name))
                .flatMap(name -> Stream.ofNullable(CellName.parse(name)))
                .filter(cell -> facts.families().contains(cell.family()))
                .toList());
        return named.isEmpty() ? this : variants.get(named);
    }

    private RowTable withCells(Set<CellName> named) {
        List<CellColumn> wider = new ArrayList<>(cellColumns.values());
        for (CellName cell : named) {
            RawCodec codec = new RawCodec(Shape.typeOf(!facts.binaryCells().contains(cell)));
            wider.add(CellColumn.of(cell.toString(), Column.Role.HIDDEN, cell, codec));
        }
        return new RowTable(known, layout, wider, facts, identified);
    }

    @Override
    public OptionalLong estimateRows(Constraint constraint) {
        return OptionalLong.of(known.statistics().estimateRows(layout, constraint));
    }

    @Override
    public boolean enforces(Constraint constraint) {
        return constraint.columns().entrySet().stream()
                .allMatch(entry -> entry.getValue().isAll() || layout.names().contains(entry.getKey()));
    }

    @Override
    public boolean canOrderBy(List<SortKey> order) {
        return layout.direction(order).isPresent();
    }

    @Override
    public boolean looksUpPromptly() {
        return true;
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        if (known.discoversColumns()) {
            Twins.warn(known.schema() + "." + known.name(), request.columns(), columns, context);
        }
        Splitter splitter = new Splitter(known.statistics(), context.parallelism(), limit(request));
        var plan = KeyPlanner.plan(layout, request.constraint());
        return request.order().isEmpty() || !canOrderBy(request.order())
                ? splitter.inAnyOrder(plan)
                : splitter.inOrder(plan, layout.direction(request.order()).orElseThrow());
    }

    private long limit(ScanRequest request) {
        return canOrderBy(request.order()) && enforces(request.constraint())
                ? request.limit().orElse(Long.MAX_VALUE)
                : Long.MAX_VALUE;
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        Constraint constraint = request.constraint();
        RowDecoder decoder = decoder(request.columns(), constraint);
        decoder.onMisfit(this::widen);
        // Whoever reads every discovered column expects every cell, so those that the sample missed must come to light.
        boolean everyCell = known.discoversColumns()
                && !request.columns().isEmpty()
                && columns.stream().filter(Column::isVisible).allMatch(request.columns()::contains);
        if (everyCell) {
            decoder.onOtherCells(missed -> reportMissed(missed, context));
        }
        CellSelection selection = new CellSelection(
                decoder.cellColumns(),
                constraint,
                known.statistics(),
                everyCell || request.columns().contains(SeenRow.COLUMN));
        long limit = limit(request);
        KeySplit.Reading reading = new KeySplit.Reading(
                known.remote(), layout, known.statistics(), selection, limit, isSmall(constraint, limit), context);
        return new FeedReader(((KeySplit) split).open(reading), decoder, limit, context);
    }

    private boolean isSmall(Constraint constraint, long limit) {
        Constraint onKeys = new Constraint(Maps.filterKeys(constraint.columns(), layout.names()::contains));
        return known.statistics().isFew(Math.min(limit, known.statistics().estimateRows(layout, onKeys)));
    }

    RowDecoder decoder(List<Column> wanted, Constraint constraint) {
        return new RowDecoder(
                known.schema(),
                known.name(),
                layout,
                wanted,
                column -> Objects.requireNonNull(cellColumns.get(column.name()), column.name()),
                constraint);
    }

    /** Returns false for a column whose type is declared. */
    private boolean widen(Column column, List<Cell> misfits) {
        CellColumn mapped = cellColumns.get(column.name());
        if (mapped == null ? known.mapping().key() != null : !known.discoversColumns() && column.isVisible()) {
            return false;
        }
        if (mapped == null) {
            known.widenKey(CellUtil.cloneRow(misfits.get(0)));
        } else if (mapped.cell() == null) {
            known.learn(misfits);
        } else {
            known.widenCell(misfits.get(0));
        }
        return true;
    }

    private void reportMissed(List<Cell> missed, QueryContext context) {
        known.learn(missed);
        String warning = "%s.%s has cells that were not among its columns when this query began, such as \"%s\"."
                        .formatted(known.schema(), known.name(), CellName.of(missed.get(0)))
                + " The next query shows them.";
        context.pin(List.of(known, "missed cells"), String.class, () -> {
            context.warn(warning);
            return warning;
        });
    }
}
