package io.sluice.engine.definition;

import com.google.common.base.Suppliers;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.catalog.UserCatalog;
import io.sluice.engine.plan.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlKind;

/** Names the columns of a definition after those of its query, as PostgreSQL does. */
final class ColumnNames {
    private static final Pattern UNNAMED = Pattern.compile("EXPR\\$[0-9]+");

    private ColumnNames() {}

    /**
     * Refuses a column without a name, and two with the same.
     *
     * @param listed the statement's names for the first columns
     * @param own the planner's names
     */
    static List<String> of(
            List<String> listed, List<String> own, String query, UserCatalog catalog, String searchSchema) {
        Supplier<List<ResultColumn>> ofPostgres = Suppliers.memoize(() -> new Planner(catalog, searchSchema, true)
                .plan(Views.select(query), () -> Views.select(query), Map.of())
                .description()
                .columns());
        boolean isValues = Views.select(query).query().getKind() == SqlKind.VALUES;
        List<String> names = new ArrayList<>(listed);
        for (int index = listed.size(); index < own.size(); index++) {
            String name = own.get(index);
            if (UNNAMED.matcher(name).matches()) {
                name = isValues
                        ? "column" + (index + 1)
                        : ofPostgres.get().get(index).name();
                if (name.equals("?column?")) {
                    throw new SluiceException(
                            ErrorCode.INVALID_QUERY,
                            "Column " + (index + 1) + " of the query has no name. Give it one with AS");
                }
            }
            names.add(name);
        }
        Views.requireDistinct(names);
        return names;
    }
}
