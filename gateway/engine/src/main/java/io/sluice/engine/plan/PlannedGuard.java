package io.sluice.engine.plan;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.Permit;
import io.sluice.engine.Restriction;
import io.sluice.engine.catalog.ColumnRules;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.GuardedRelation;
import io.sluice.engine.dialect.ClockTimes;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.dialect.SluiceValidator;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.operator.BarrierOperator;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * A guarded table or view in one statement. Calcite sees a plain table of the user's columns, so no rule can move a
 * condition across the row filter or the masks, and no form of EXPLAIN shows them. Behind it is a query of its own.
 */
final class PlannedGuard extends AbstractTable implements SluiceValidator.HasColumns, ClockTimes.HasKinds {
    private static final RexBuilder BUILDER = SluiceRexBuilder.INSTANCE;

    /** Translates a query on the whole relation, with its definer's rights. */
    interface Definer {
        /**
         * A row is left out if one of the vital columns of the relation cannot be read.
         *
         * @param written the names in the filters and masks
         */
        Translator.Translation translate(Statement.Select query, Set<String> vital, Set<String> written);
    }

    private final GuardedRelation relation;
    private final ColumnRules rules;
    private final List<Column> columns;

    /** What the inner query selects, each with its place. The user's columns come first, as they are stored. */
    private final Map<String, Integer> selected = new LinkedHashMap<>();

    private final ClockTimes.HasKinds kinds;
    private final RelNode plan;
    private final Supplier<RelNode> unfiltered;

    /** @param whole all columns of the relation */
    PlannedGuard(GuardedRelation relation, List<Column> whole, Set<String> identifiers, Definer definer) {
        this.relation = relation;
        this.rules = relation.rules(whole);
        this.columns = PlannedTable.usable(rules.columns(), identifiers);
        Planning.note(access -> whole.stream()
                .filter(column ->
                        rules.shown(column).isEmpty() && identifiers.stream().anyMatch(column.name()::equalsIgnoreCase))
                .forEach(column -> access.withheld(relation.schema() + "." + relation.name() + "." + column.name())));
        rules.requireEveryMaskToApply();
        columns.forEach(column -> select(quote(column.name())));
        columns.stream().flatMap(column -> rules.shown(column).stream()).forEach(way -> {
            way.masks().values().forEach(mask -> select(Restriction.enclosed(mask)));
            way.permit().rowFilter().ifPresent(this::select);
        });
        this.unfiltered = () -> definer.translate(
                        parse(selection()), Set.of(), namesIn(Stream.concat(filters().stream(), masks())))
                .root()
                .project(true);
        try {
            Translator.Translation translation = definer.translate(
                    parse(query()), namesIn(filters().stream()), namesIn(Stream.concat(filters().stream(), masks())));
            RelNode inner = Optimizer.optimize(translation.root().project(true), 0);
            this.kinds = translation.kinds();
            this.plan = LogicalProject.create(
                    inner,
                    List.of(),
                    columns.stream().map(column -> value(column, inner)).toList(),
                    (List<String>) null,
                    Set.of());
        } catch (SluiceException failure) {
            throw ColumnRules.conceal(relation, failure);
        }
    }

    private void select(String expression) {
        selected.putIfAbsent(expression, selected.size());
    }

    private String selection() {
        String table = relation.whole() instanceof FoundTable found && found.function() != null
                ? "TABLE(" + quote(relation.schema()) + "." + quote(found.function()) + "('"
                        + relation.name().replace("'", "''") + "'))"
                : quote(relation.schema()) + "." + quote(relation.name());
        return "SELECT " + (selected.isEmpty() ? "0" : String.join(", ", selected.keySet())) + " FROM " + table;
    }

    private String query() {
        List<String> filters = filters();
        return selection()
                + (filters.size() < relation.permits().size() ? "" : " WHERE " + String.join(" OR ", filters));
    }

    private List<String> filters() {
        return relation.permits().stream()
                .flatMap(permit -> permit.rowFilter().stream())
                .toList();
    }

    private Stream<String> masks() {
        return columns.stream()
                .flatMap(column -> rules.shown(column).stream())
                .flatMap(way -> way.masks().values().stream())
                .map(Restriction::enclosed);
    }

    private static Set<String> namesIn(Stream<String> expressions) {
        return expressions
                .flatMap(text ->
                        TableBinder.namesIn(parse("VALUES (" + text + ")").query(), table -> {}).stream())
                .collect(Collectors.toSet());
    }

    private static Statement.Select parse(String sql) {
        return (Statement.Select) StatementParser.parse(sql);
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A permit shows its columns only in the rows that pass its own filter. */
    private RexNode value(Column column, RelNode inner) {
        Function<String, RexNode> item =
                expression -> BUILDER.makeInputRef(inner, Objects.requireNonNull(selected.get(expression)));
        RelDataType type = Types.toCalcite(column.type());
        RexNode stored = item.apply(quote(column.name()));
        if (rules.isClear(column)) {
            return stored;
        }
        List<RexNode> branches = new ArrayList<>();
        RexNode otherwise = BUILDER.makeNullLiteral(type);
        for (ColumnRules.Shown way : rules.shown(column)) {
            RexNode shown = masked(stored, List.of(), way.masks(), item);
            Optional<String> filter = way.permit().rowFilter();
            if (filter.isEmpty() || relation.permits().size() == 1) {
                otherwise = shown;
                break;
            }
            branches.add(item.apply(filter.get()));
            branches.add(shown);
        }
        branches.add(otherwise);
        return branches.size() == 1 ? otherwise : BUILDER.makeCall(type, SqlStdOperatorTable.CASE, branches);
    }

    private static RexNode masked(
            RexNode value, List<String> path, Map<List<String>, String> masks, Function<String, RexNode> item) {
        RelDataType type = SluiceTypeFactory.INSTANCE.createTypeWithNullability(value.getType(), true);
        String mask = masks.get(path);
        if (mask != null) {
            return mask.strip().equalsIgnoreCase("NULL")
                    ? BUILDER.makeNullLiteral(type)
                    : OperatorPlanner.cast(item.apply(Restriction.enclosed(mask)), type);
        }
        if (masks.keySet().stream().noneMatch(deeper -> Collections.indexOfSubList(deeper, path) == 0)) {
            return value;
        }
        List<RexNode> fields = type.getFieldList().stream()
                .map(field -> masked(
                        BUILDER.makeFieldAccess(value, field.getIndex()),
                        Stream.concat(path.stream(), Stream.of(field.getName())).toList(),
                        masks,
                        item))
                .toList();
        return BUILDER.makeCall(
                type,
                SqlStdOperatorTable.CASE,
                List.of(
                        BUILDER.makeCall(SqlStdOperatorTable.IS_NULL, value),
                        BUILDER.makeNullLiteral(type),
                        BUILDER.makeCall(type, SqlStdOperatorTable.ROW, fields)));
    }

    boolean readsLog() {
        return Streams.readsLog(plan);
    }

    /** The inner query as written, for all rows. The user's columns come first, as they are stored. */
    RelNode withoutRowFilters() {
        return unfiltered.get();
    }

    boolean isClear(Column column) {
        return rules.isClear(column);
    }

    /** Works a part of the inner query out as its scan would, and conceals a failure. */
    <T> T inside(Execution execution, Function<Execution, T> work) {
        Execution inside = execution.behindBarrier(relation.schema() + "." + relation.label(), restricts());
        try {
            return work.apply(inside);
        } catch (RuntimeException failure) {
            throw inside.forUser(failure);
        }
    }

    private boolean restricts() {
        return !relation.permits().contains(Permit.FULL);
    }

    private Operator follow(List<RexNode> values) {
        try {
            RelNode stream = Streams.follow(plan);
            return OperatorPlanner.plan(
                    relation.whole() instanceof FoundView && filters().isEmpty()
                            ? stream
                            : Streams.withOpaqueFilters(stream),
                    values);
        } catch (SluiceException failure) {
            if (failure.code() != ErrorCode.NOT_SUPPORTED) {
                throw failure;
            }
            throw Streams.refusal(
                    relation.schema() + "." + relation.label()
                            + " cannot be followed, because its definition or your grant on it needs more than filters and lookups by key. Leave out STREAM");
        }
    }

    Operator scan(List<RexNode> values, boolean follows) {
        Operator followed = follows ? follow(values) : null;
        try {
            return new BarrierOperator(
                    relation.schema() + "." + relation.label(),
                    followed != null ? followed : OperatorPlanner.plan(plan, values),
                    restricts(),
                    relation.whole() instanceof FoundView);
        } catch (SluiceException failure) {
            throw ColumnRules.conceal(relation, failure);
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public ClockTimes.Kind kindOf(int column) {
        return kinds.kindOf(column);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return PlannedTable.rowType(columns, factory);
    }
}
