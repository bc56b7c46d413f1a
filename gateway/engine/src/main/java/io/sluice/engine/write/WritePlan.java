package io.sluice.engine.write;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteRequest;
import io.sluice.engine.Description;
import io.sluice.engine.StatementKind;
import io.sluice.engine.catalog.FoundTarget;
import io.sluice.engine.catalog.Relation;
import io.sluice.engine.catalog.TableName;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.operator.WriteOperator;
import io.sluice.engine.plan.Plan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A planned write. Like a query's plan, it fixes no moment in time and lends no rights.
 *
 * @param columns those of the batches that the source gets
 * @param rows the cells of each row of VALUES, or the one pattern for the rows of a query
 * @param isListed whether the rows are VALUES. Each of the queries then gives one row.
 * @param computedParameters those that the queries use. The others go into a column as they are.
 */
public record WritePlan(
        TableName name,
        FoundTarget found,
        WriteRequest request,
        List<Column> columns,
        List<List<Cell>> rows,
        boolean isListed,
        List<Plan> queries,
        Set<Integer> computedParameters,
        List<DataType> parameters)
        implements Plan.Effect {

    /** As a statement with no result. Its root is for EXPLAIN. */
    public Plan asPlan() {
        Map<TableName, Relation> tables = new LinkedHashMap<>();
        queries.forEach(query -> tables.putAll(query.tables()));
        String text = CaseFormat.UPPER_UNDERSCORE.to(
                        CaseFormat.UPPER_CAMEL, request.kind().name()) + ": " + found.label()
                + (request.columns().isEmpty() ? "" : " " + Lists.transform(request.columns(), Column::name))
                + (isListed ? ", " + rows.size() + (rows.size() == 1 ? " row" : " rows") : "");
        return new Plan(
                new WriteOperator(text, Lists.transform(queries, Plan::root)),
                new Description(
                        List.of(),
                        parameters,
                        StatementKind.valueOf(request.kind().name())),
                tables,
                this);
    }

    /** Throws the reason if the user can no longer write the table. */
    @Override
    public boolean isCurrent(UserCatalog catalog) {
        return catalog.targets().find(name, request.kind()).equals(found);
    }

    /** All that the queries read. */
    Stream<Relation> reads() {
        return queries.stream().flatMap(query -> query.tables().values().stream());
    }
}
