package io.sluice.engine;

import io.sluice.api.type.DataType;
import java.util.List;

/**
 * The shape of a statement.
 *
 * @param columns none if the statement, like SET or INSERT, has no result
 */
public record Description(List<ResultColumn> columns, List<DataType> parameters, StatementKind kind) {
    public Description(List<ResultColumn> columns, List<DataType> parameters) {
        this(columns, parameters, columns.isEmpty() ? StatementKind.COMMAND : StatementKind.QUERY);
    }
}
