package io.sluice.engine.write;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.catalog.FoundTarget;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.dialect.Syntax;
import io.sluice.engine.function.Assignment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Matches a statement's columns and values with those of the table that it writes. */
final class TargetColumns {
    private TargetColumns() {}

    /** For a statement with no column list. */
    static List<Column> unnamed(FoundTarget found) {
        List<Column> columns = found.target().columns().stream()
                .filter(column -> column.role() == Column.Role.DATA)
                .toList();
        if (columns.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    found.label() + " has no fields yet. Declare them with CREATE TABLE, or name some of "
                            + names(found));
        }
        return columns;
    }

    static List<Column> named(FoundTarget found, List<SqlIdentifier> typed) {
        List<Column> known = found.target()
                .columnsWith(typed.stream().map(id -> id.names.get(0)).collect(Collectors.toSet()));
        List<String> names = Lists.transform(known, Column::name);
        Set<Column> columns = new LinkedHashSet<>();
        for (SqlIdentifier id : typed) {
            if (!id.isSimple()) {
                throw Syntax.error(
                        id, ErrorCode.INVALID_QUERY, "Name a whole column here, without its table or a field of it");
            }
            String name = NameMatcher.find(names, id.getSimple()).orElseThrow(() -> {
                String nearest = NameMatcher.suggest(names, id.getSimple());
                return Syntax.error(
                        id,
                        ErrorCode.UNKNOWN_COLUMN,
                        found.label() + " has no column '" + id.getSimple() + "' that can be written"
                                + (nearest.isEmpty()
                                        ? ". It has " + Ascii.truncate(names.toString(), 500, "...")
                                        : nearest));
            });
            if (!columns.add(known.get(names.indexOf(name)))) {
                throw Syntax.error(id, ErrorCode.INVALID_QUERY, "The column " + name + " is named twice");
            }
        }
        return List.copyOf(columns);
    }

    private static List<String> names(FoundTarget found) {
        return found.target().columns().stream().map(Column::name).toList();
    }

    static void requireCount(List<Column> columns, int values, SqlNode place) {
        if (values != columns.size()) {
            throw Syntax.error(
                    place,
                    ErrorCode.INVALID_QUERY,
                    "A row has " + values + (values == 1 ? " value" : " values") + ", but the statement fills "
                            + Ascii.truncate(
                                    Lists.transform(columns, Column::name).toString(), 500, "...")
                            + ". Name the columns after the table, and in a query in place of *. A topic's _key and other metadata count only where they are named");
        }
    }

    static void requireAssignable(DataType type, Column column) {
        if (!Assignment.isPossible(type, column.type())) {
            throw in(column, Assignment.impossible(type, column.type()));
        }
    }

    static @Nullable Object assign(@Nullable Object value, DataType type, Column column) {
        try {
            return Assignment.assign(value, type, column.type());
        } catch (SluiceException failure) {
            throw in(column, failure);
        }
    }

    static SluiceException in(Column column, SluiceException failure) {
        return new SluiceException(
                failure.code(), "In the column " + column.name() + ", " + failure.getMessage(), failure);
    }
}
