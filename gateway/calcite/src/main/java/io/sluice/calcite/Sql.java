package io.sluice.calcite;

import java.util.List;
import java.util.stream.Collectors;

/** Writes names into the statements that pass between Sluice and Calcite. Text values go as parameters. */
final class Sql {
    private Sql() {}

    static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A count needs rows, but no column. */
    static String select(List<String> columns, String from, List<String> conditions) {
        return "SELECT "
                + (columns.isEmpty() ? "1" : columns.stream().map(Sql::name).collect(Collectors.joining(", ")))
                + " FROM " + from
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }
}
