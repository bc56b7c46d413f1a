package io.sluice.api.scan;

import io.sluice.api.Column;
import java.util.List;
import java.util.OptionalLong;

/**
 * What one scan needs. All but the columns only allows a table to read less: the engine filters and limits again.
 *
 * @param columns the vectors of each batch, in order; none for a count
 * @param constraint rows outside it are not needed
 * @param order with a limit, says which rows are first; binding only if the table says that it can order by it
 * @param limit only this many rows are needed: the first in {@code order}, or any if that is empty
 */
public record ScanRequest(List<Column> columns, Constraint constraint, List<SortKey> order, OptionalLong limit) {
    public ScanRequest {
        columns = List.copyOf(columns);
        order = List.copyOf(order);
    }

    public static ScanRequest of(List<Column> columns) {
        return of(columns, Constraint.ALL);
    }

    public static ScanRequest of(List<Column> columns, Constraint constraint) {
        return new ScanRequest(columns, constraint, List.of(), OptionalLong.empty());
    }
}
