package io.sluice.engine.plan;

import io.sluice.api.Column;
import io.sluice.api.type.DataType;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.operator.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;

/** Asks a table for the needed columns, and of a ROW column for the needed fields alone. */
final class ScanPlanner {
    private ScanPlanner() {}

    static Operator plan(TableScan scan, List<RexNode> values, boolean follows) {
        PlannedGuard guard = scan.getTable().unwrap(PlannedGuard.class);
        if (guard != null) {
            return guard.scan(values, follows);
        }
        PlannedTable table = scan.getTable().unwrapOrThrow(PlannedTable.class);
        Map<Integer, Column> columns = columns(table, values);
        return OperatorPlanner.arrange(
                table.scan(List.copyOf(columns.values()), follows), values, List.copyOf(columns.keySet())::indexOf);
    }

    /** The columns to ask for, in order, by their places in the table. */
    static Map<Integer, Column> columns(PlannedTable table, List<RexNode> values) {
        Map<Integer, List<List<String>>> paths = new LinkedHashMap<>();
        for (RexNode value : values) {
            ColumnValue column = ColumnValue.of(value).orElseThrow();
            paths.computeIfAbsent(column.column(), absent -> new ArrayList<>()).add(column.path());
        }
        Map<Integer, Column> columns = new LinkedHashMap<>();
        paths.forEach((index, fields) -> {
            Column column = table.columns().get(index);
            columns.put(index, column.withType(prune(column.type(), fields)));
        });
        return columns;
    }

    private static DataType prune(DataType type, List<List<String>> paths) {
        if (paths.contains(List.<String>of())) {
            return type;
        }
        List<DataType.Field> fields = new ArrayList<>();
        for (DataType.Field field : type.fields()) {
            List<List<String>> inside = paths.stream()
                    .filter(path -> path.get(0).equals(field.name()))
                    .map(path -> path.subList(1, path.size()))
                    .toList();
            if (!inside.isEmpty()) {
                fields.add(new DataType.Field(field.name(), prune(field.type(), inside)));
            }
        }
        return DataType.row(fields);
    }
}
