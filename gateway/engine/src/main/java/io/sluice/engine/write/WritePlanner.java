package io.sluice.engine.write;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteRequest;
import io.sluice.engine.StatementKind;
import io.sluice.engine.catalog.FoundTarget;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.dialect.Syntax;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.plan.Plan;
import io.sluice.engine.plan.Planner;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.WriteSyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Plans a write as queries that give its rows. Calcite's own INSERT would cast each value to its column, which rounds,
 * and would first give each column of VALUES one type.
 */
public final class WritePlanner {
    /** Calcite's time grows faster than the width of a query. */
    private static final int EXPRESSIONS_PER_QUERY = 100;

    private static final SqlParserPos NOWHERE = SqlParserPos.ZERO;

    private final Planner planner;
    private final Statement.Write statement;
    private final Map<Integer, DataType> parameterTypes;
    private final TableName name;
    private final FoundTarget found;
    private final List<SqlNode> expressions = new ArrayList<>();
    private final List<Plan> queries = new ArrayList<>();
    private final Set<Integer> computedParameters = new HashSet<>();
    private final TreeMap<Integer, DataType> places = new TreeMap<>();

    private WritePlanner(Planner planner, Statement.Write statement, Map<Integer, DataType> parameterTypes) {
        WriteSyntax syntax = statement.syntax();
        this.planner = planner;
        this.statement = statement;
        this.parameterTypes = parameterTypes;
        this.name = TableName.of(syntax.table().names, planner.defaultSchema());
        this.found = planner.catalog().targets().find(name, syntax.kind());
    }

    /** The supplier gives a new syntax tree of the same statement. */
    public static WritePlan plan(
            Planner planner,
            Statement.Write statement,
            Supplier<Statement.Write> again,
            Map<Integer, DataType> parameterTypes) {
        WritePlanner first = new WritePlanner(planner, statement, parameterTypes);
        try {
            return first.plan();
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_COLUMN) {
                throw e;
            }
            // The field may have appeared since the table was sampled. A query has by now sampled its own tables again.
            planner.catalog().targets().refresh(first.found);
            return new WritePlanner(planner, again.get(), parameterTypes).plan();
        }
    }

    private WritePlan plan() {
        return statement.syntax() instanceof WriteSyntax.Insert insert
                ? insert(insert)
                : change((WriteSyntax.Change) statement.syntax());
    }

    private WritePlan insert(WriteSyntax.Insert insert) {
        List<Column> columns = insert.columns().isEmpty()
                ? TargetColumns.unnamed(found)
                : TargetColumns.named(found, insert.columns());
        found.target().check(insert.kind(), columns);
        if (insert.rows().getKind() != SqlKind.VALUES) {
            int width = addQuery(insert.rows()).description().columns().size();
            TargetColumns.requireCount(columns, width, insert.rows());
            return finish(columns, columns, List.of(firstColumns(width)), false);
        }
        List<List<Cell>> rows = new ArrayList<>();
        for (SqlNode row : ((SqlCall) insert.rows()).getOperandList()) {
            Planning.checkCancelled();
            List<SqlNode> values = ((SqlCall) row).getOperandList();
            if (values.size() > 1
                    && columns.size() == 1
                    && columns.get(0).type().kind() == DataType.Kind.ROW) {
                // The grammar reads (ROW(a, b)) as the row itself.
                values = List.of(row);
            }
            TargetColumns.requireCount(columns, values.size(), row);
            rows.add(cells(values, columns, EXPRESSIONS_PER_QUERY));
        }
        Lists.partition(expressions, EXPRESSIONS_PER_QUERY).forEach(items -> addQuery(select(items, null, null)));
        return finish(columns, columns, rows, true);
    }

    private WritePlan change(WriteSyntax.Change change) {
        List<Column> columns = TargetColumns.named(found, change.columns());
        found.target().check(change.kind(), columns);
        SqlIdentifier alias =
                Objects.requireNonNullElseGet(change.alias(), () -> new SqlIdentifier(found.name(), NOWHERE));
        List<Column> identity = found.target().identity();
        identity.forEach(
                column -> expressions.add(new SqlIdentifier(List.of(alias.getSimple(), column.name()), NOWHERE)));
        List<Cell> cells = new ArrayList<>(firstColumns(identity.size()));
        cells.addAll(cells(change.values(), columns, Integer.MAX_VALUE));
        SqlParserPos position = change.table().getParserPosition();
        SqlNode function = new SqlUnresolvedFunction(
                        new SqlIdentifier(List.of(found.schema(), FoundTarget.CHANGEABLE), position),
                        null,
                        null,
                        null,
                        null,
                        SqlFunctionCategory.USER_DEFINED_TABLE_FUNCTION)
                .createCall(position, SqlLiteral.createCharString(found.name(), position));
        SqlNode from = SqlStdOperatorTable.AS.createCall(
                position, SqlStdOperatorTable.COLLECTION_TABLE.createCall(position, function), alias);
        addQuery(select(expressions, from, change.condition()));
        return finish(
                columns, Stream.concat(identity.stream(), columns.stream()).toList(), List.of(cells), false);
    }

    private static List<Cell> firstColumns(int count) {
        return IntStream.range(0, count)
                .<Cell>mapToObj(column -> new Cell.Computed(0, column))
                .toList();
    }

    private List<Cell> cells(List<SqlNode> values, List<Column> columns, int perQuery) {
        List<Cell> cells = new ArrayList<>(values.size());
        for (SqlNode value : values) {
            Column column = columns.get(cells.size());
            Cell cell = Syntax.at(value, () -> PlainValues.of(value, column)).orElse(null);
            if (value instanceof SqlDynamicParam parameter) {
                cell = new Cell.Parameter(indexOf(parameter));

                places.putIfAbsent(indexOf(parameter), column.type());
            } else if (cell == null) {
                cell = new Cell.Computed(expressions.size() / perQuery, expressions.size() % perQuery);
                expressions.add(value);
            }
            cells.add(cell);
        }
        return cells;
    }

    private int indexOf(SqlDynamicParam parameter) {
        return statement.parameterIndexes().isEmpty()
                ? parameter.getIndex()
                : statement.parameterIndexes().get(parameter.getIndex());
    }

    private static SqlNode select(List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode condition) {
        return new SqlSelect(
                NOWHERE,
                null,
                new SqlNodeList(items, NOWHERE),
                from,
                condition,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    private Plan addQuery(SqlNode query) {
        Set<Integer> used = new HashSet<>();
        query.accept(new SqlBasicVisitor<@Nullable Void>() {
            @Override
            public @Nullable Void visit(SqlDynamicParam parameter) {
                used.add(indexOf(parameter));
                return null;
            }
        });
        Plan plan = planner.planOnce(new Statement.Select(query, statement.parameterIndexes()), parameterTypes);
        if (plan.description().kind() == StatementKind.STREAM) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    "A write cannot take its rows from SELECT STREAM, since it would never be done. Leave STREAM out");
        }
        List<DataType> types = plan.description().parameters();
        used.forEach(index -> places.put(index, index < types.size() ? types.get(index) : DataType.VARCHAR));
        computedParameters.addAll(used);
        queries.add(plan);
        return plan;
    }

    private WritePlan finish(List<Column> named, List<Column> columns, List<List<Cell>> rows, boolean isListed) {
        for (List<Cell> row : rows) {
            for (int place = 0; place < row.size(); place++) {
                if (row.get(place) instanceof Cell.Computed computed) {
                    TargetColumns.requireAssignable(
                            queries.get(computed.query())
                                    .description()
                                    .columns()
                                    .get(computed.column())
                                    .type(),
                            columns.get(place));
                }
            }
        }
        return new WritePlan(
                name,
                found,
                new WriteRequest(found.target(), statement.syntax().kind(), named),
                columns,
                rows,
                isListed,
                List.copyOf(queries),
                Set.copyOf(computedParameters),
                IntStream.range(0, places.isEmpty() ? 0 : places.lastKey() + 1)
                        .mapToObj(index -> places.getOrDefault(index, DataType.VARCHAR))
                        .toList());
    }
}
