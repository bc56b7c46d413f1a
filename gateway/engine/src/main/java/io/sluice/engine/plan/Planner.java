package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.Description;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.dialect.Operators;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.dialect.SluiceValidator;
import io.sluice.engine.dialect.SyntaxRewriter;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.jspecify.annotations.Nullable;

/** Plans one query for one user. */
public record Planner(UserCatalog catalog, @Nullable String defaultSchema) {
    private static final SqlToRelConverter.Config CONVERSION = SqlToRelConverter.config()
            .withExpand(false)
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRemoveSortInSubQuery(false)
            // Merging projections would move the columns that a subquery refers to.
            .addRelBuilderConfigTransform(builder -> builder.withBloat(-1));

    /**
     * Plans a query.
     *
     * @param again gives a new syntax tree of the same query
     * @param parameterTypes for the parameters whose values do not fit the type of their place
     */
    public Plan plan(Statement.Select select, Supplier<Statement.Select> again, Map<Integer, DataType> parameterTypes) {
        TableBinder tables = new TableBinder(catalog, defaultSchema);
        try {
            return attempt(select, parameterTypes, tables);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_COLUMN) {
                throw e;
            }
            // The field may have appeared since the table was sampled.
            tables.tables().values().forEach(catalog::refresh);
            return attempt(again.get(), parameterTypes, new TableBinder(catalog, defaultSchema));
        }
    }

    private static Plan attempt(Statement.Select select, Map<Integer, DataType> parameterTypes, TableBinder tables) {
        SqlNode query = SyntaxRewriter.rewrite(select.query(), parameterTypes);
        query.accept(tables);
        CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
        List<String> columnNames = tables.fill(schema);
        CalciteCatalogReader reader = new Reader(schema);
        SluiceValidator validator = new SluiceValidator(reader, columnNames);
        try {
            SqlNode validated = validator.validate(query);
            List<DataType> parameters = validator.parameterTypes(validated);
            RelOptCluster cluster = Optimizer.newCluster();
            RelRoot root = new SqlToRelConverter(null, validator, reader, cluster, Operators.CONVERTLETS, CONVERSION)
                    .convertQuery(validated, false, true);
            RelNode optimized = Optimizer.optimize(root.rel, parameters.size());
            List<RexNode> outputs = new ArrayList<>();
            List<ResultColumn> columns = new ArrayList<>();
            root.fields.forEach((index, name) -> {
                RexNode output = forClient(RexInputRef.of(index, optimized.getRowType()));
                outputs.add(output);
                columns.add(new ResultColumn(
                        name, Types.of(output.getType()), output.getType().isNullable()));
            });
            return new Plan(
                    OperatorPlanner.plan(optimized, outputs), new Description(columns, parameters), tables.tables());
        } catch (CalciteContextException e) {
            throw ValidationErrors.translate(e, columnNames);
        } catch (CalciteException e) {
            throw new SluiceException(ErrorCode.INVALID_QUERY, String.valueOf(e.getMessage()), e);
        }
    }

    /** No client protocol has a type for an interval. */
    private static RexNode forClient(RexNode output) {
        return SqlTypeUtil.isInterval(output.getType())
                ? SluiceRexBuilder.INSTANCE.makeAbstractCast(Types.toCalcite(DataType.VARCHAR), output, false)
                : output;
    }

    private static final class Reader extends CalciteCatalogReader {
        Reader(CalciteSchema root) {
            super(
                    root,
                    NameMatcher.INSTANCE,
                    List.of(List.of()),
                    SluiceTypeFactory.INSTANCE,
                    CalciteConnectionConfig.DEFAULT);
        }
    }
}
