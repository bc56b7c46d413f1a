package io.sluice.engine.plan;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import io.sluice.engine.Description;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.StatementKind;
import io.sluice.engine.catalog.FoundView;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SyntaxRewriter;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.operator.EngineChoice;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.StreamOperator;
import io.sluice.engine.syntax.Statement;
import io.sluice.engine.syntax.StatementParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Plans one query for one user. */
public record Planner(UserCatalog catalog, @Nullable String defaultSchema, boolean followsPostgres, boolean hasSpark) {
    public Planner(UserCatalog catalog, @Nullable String defaultSchema, boolean followsPostgres) {
        this(catalog, defaultSchema, followsPostgres, false);
    }

    /**
     * Plans a query.
     *
     * @param again gives a new syntax tree of the same query
     * @param parameterTypes for the parameters whose values do not fit the type of their place
     */
    public Plan plan(Statement.Select select, Supplier<Statement.Select> again, Map<Integer, DataType> parameterTypes) {
        try {
            return planOnce(select, parameterTypes);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_COLUMN) {
                throw e;
            }
            // The field may have appeared since the table was sampled.
            return plan(new Translator(catalog, followsPostgres), again.get(), parameterTypes);
        }
    }

    /** For a query that cannot be parsed again. If a column is unknown, its tables are sampled anew for the next attempt. */
    public Plan planOnce(Statement.Select select, Map<Integer, DataType> parameterTypes) {
        Translator translator = new Translator(catalog, followsPostgres);
        try {
            return plan(translator, select, parameterTypes);
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.UNKNOWN_COLUMN) {
                translator.relations().values().forEach(catalog::refresh);
            }
            throw e;
        }
    }

    private Plan plan(Translator translator, Statement.Select select, Map<Integer, DataType> parameterTypes) {
        PostgresNames names = new PostgresNames(select.query());
        Translator.Translation translation = translator.translate(select, parameterTypes, defaultSchema);
        RelNode optimized = optimize(translation.root().rel, translation);
        List<RexNode> outputs = new ArrayList<>();
        List<ResultColumn> columns = new ArrayList<>();
        translation.root().fields.forEach((index, name) -> {
            RexNode output = forClient(RexInputRef.of(index, optimized.getRowType()));
            outputs.add(output);
            columns.add(new ResultColumn(
                    name, Types.of(output.getType()), output.getType().isNullable()));
        });
        Operator root = OperatorPlanner.plan(optimized, outputs);
        if (hasSpark && !translation.isStream()) {
            root = new EngineChoice(
                    root, tablesIn(optimized), execution -> SparkOffer.divide(optimized, outputs, execution));
        }
        return new Plan(
                translation.isStream() ? new StreamOperator(root, StreamStart.of(translation.root().rel)) : root,
                new Description(
                        followsPostgres ? names.apply(columns) : columns,
                        translation.parameters(),
                        translation.isStream() ? StatementKind.STREAM : StatementKind.QUERY),
                translator.relations());
    }

    /** Once for each scan. */
    private static List<Table> tablesIn(RelNode step) {
        PlannedTable table = step instanceof TableScan scan ? scan.getTable().unwrap(PlannedTable.class) : null;
        return table != null
                ? List.of(table.table())
                : step.getInputs().stream()
                        .flatMap(input -> tablesIn(input).stream())
                        .toList();
    }

    private static RelNode optimize(RelNode query, Translator.Translation translation) {
        return translation.isStream()
                ? Streams.optimize(query)
                : Optimizer.optimize(query, translation.parameters().size());
    }

    /** The text of a form of EXPLAIN that runs nothing. */
    public String explain(Statement.Explain explain) {
        Translator.Translation translation =
                new Translator(catalog, followsPostgres).translate(explain.select(), Map.of(), defaultSchema);
        return Explanations.of(
                explain.form(),
                explain.form() == Statement.Explain.Form.SQL && translation.isStream()
                        ? Optimizer.rewrite(translation.root().project())
                        : optimize(translation.root().project(), translation));
    }

    public static List<Column> columnsOf(UserCatalog catalog, FoundView view) {
        return new Translator(catalog, false)
                .translate(view).getRowType().getFieldList().stream()
                        .map(field -> Column.of(
                                field.getName(),
                                Types.of(forClient(new RexInputRef(0, field.getType()))
                                        .getType())))
                        .toList();
    }

    /** The tables that a view names. None if it cannot be parsed, since it then reads nothing. */
    public static List<TableName> namesIn(FoundView view) {
        List<TableName> names = new ArrayList<>();
        try {
            if (StatementParser.parse(view.sql()) instanceof Statement.Select select) {
                var unused = TableBinder.namesIn(
                        SyntaxRewriter.rewrite(select.query(), select.parameterIndexes(), Map.of()), names::add);
            }
            return names;
        } catch (SluiceException unusable) {
            return List.of();
        }
    }

    /** No client protocol has a type for an interval. */
    private static RexNode forClient(RexNode output) {
        return SqlTypeUtil.isInterval(output.getType())
                ? SluiceRexBuilder.INSTANCE.makeAbstractCast(Types.toCalcite(DataType.VARCHAR), output, false)
                : output;
    }
}
