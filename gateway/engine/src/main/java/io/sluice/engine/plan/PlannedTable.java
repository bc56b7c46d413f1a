package io.sluice.engine.plan;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.dialect.SluiceValidator;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.operator.Operator;
import io.sluice.engine.operator.ScanOperator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** A table as Calcite sees it in one statement: its visible columns, and those hidden ones that the statement names. */
final class PlannedTable extends AbstractTable implements SluiceValidator.HasColumns {
    private final String name;
    private final Table table;
    private final List<Column> columns;

    PlannedTable(FoundTable found, Set<String> identifiers) {
        Set<String> inAnyCase = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        inAnyCase.addAll(identifiers);
        name = found.schema() + "." + found.label();
        table = found.table().withColumnsNamed(identifiers);
        columns = table.columns().stream()
                .filter(column -> column.isVisible() || inAnyCase.contains(column.name()))
                .toList();
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    Operator scan(List<Column> outputs) {
        return new ScanOperator(
                name, table, outputs, columns.stream().anyMatch(column -> column.role() == Column.Role.ERROR));
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return factory.createStructType(
                Lists.transform(columns, column -> Types.toCalcite(column.type())),
                Lists.transform(columns, Column::name));
    }
}
