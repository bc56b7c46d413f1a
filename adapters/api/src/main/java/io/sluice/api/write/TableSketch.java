package io.sluice.api.write;

import io.sluice.api.type.DataType;
import java.util.List;
import java.util.Map;

/**
 * What CREATE TABLE says. Options are maps, lists and text, under the keys of the configuration file.
 *
 * @param columns none if the statement has no list
 */
public record TableSketch(String name, List<Field> columns, List<String> primaryKey, Map<String, Object> options) {
    public record Field(String name, DataType type, Map<String, Object> options) {}
}
