package io.sluice.engine.plan;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.dialect.SluiceValidator;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.operator.ScanOperator;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** A table as Calcite sees it in one statement: its visible columns, and those hidden ones that the statement names. */
final class PlannedTable extends AbstractTable implements SluiceValidator.HasColumns {
    private final FoundTable found;
    private final Table table;
    private final List<Column> columns;
    private final Set<String> vital;

    /** @param vital a row is left out if one of the columns with these names cannot be read */
    PlannedTable(FoundTable found, Set<String> identifiers, Set<String> vital) {
        this.found = found;
        this.table = found.table().withColumnsNamed(identifiers);
        this.columns = usable(table.columns(), identifiers);
        this.vital = inAnyCase(vital);
    }

    static List<Column> usable(List<Column> columns, Set<String> identifiers) {
        Set<String> named = inAnyCase(identifiers);
        return columns.stream()
                .filter(column -> column.isVisible() || named.contains(column.name()))
                .toList();
    }

    private static Set<String> inAnyCase(Set<String> names) {
        return ImmutableSortedSet.copyOf(String.CASE_INSENSITIVE_ORDER, names);
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    Table table() {
        return table;
    }

    FoundTable found() {
        return found;
    }

    ScanOperator scan(List<Column> outputs, boolean follows) {
        return new ScanOperator(
                found.schema() + "." + found.label(),
                table,
                outputs,
                columns.stream().anyMatch(column -> column.role() == Column.Role.ERROR),
                vital,
                follows);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return rowType(columns, factory);
    }

    static RelDataType rowType(List<Column> columns, RelDataTypeFactory factory) {
        return factory.createStructType(
                Lists.transform(columns, column -> Types.toCalcite(column.type())),
                Lists.transform(columns, Column::name));
    }
}
