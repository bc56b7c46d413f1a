package io.sluice.engine;

import io.sluice.api.type.DataType;
import java.util.List;

/**
 * The shape of a statement.
 *
 * @param columns none if the statement, like SET, has no result
 */
public record Description(List<ResultColumn> columns, List<DataType> parameters) {}
