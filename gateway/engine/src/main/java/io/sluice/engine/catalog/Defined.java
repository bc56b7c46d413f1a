package io.sluice.engine.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.sluice.engine.AccessPolicy.Name;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A table or a view that SQL has defined. The components are the fields of the stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Defined.Table.class, name = "table"),
    @JsonSubTypes.Type(value = Defined.View.class, name = "view")
})
public sealed interface Defined {
    Name name();

    String owner();

    /** A statement that defines it again. */
    String statement();

    /**
     * A table over stored data.
     *
     * @param entry as under a schema's {@code tables} in the configuration file
     */
    record Table(Name name, String owner, String statement, String storedName, Map<String, Object> entry)
            implements Defined {}

    /**
     * A view, which runs with the rights of its reader.
     *
     * @param query as it was written
     * @param plannedQuery the query with the columns that it had when the view was made
     * @param reads the tables and views that the query itself names
     */
    record View(
            Name name,
            String owner,
            String statement,
            String query,
            String plannedQuery,
            String searchSchema,
            List<String> columns,
            List<Name> reads)
            implements Defined {
        /** Whether each column has the name that the query gives it. */
        boolean keepsNames() {
            return plannedQuery.startsWith(columns.stream()
                    .map(column -> "\"query\".\"%1$s\" AS \"%1$s\"".formatted(column.replace("\"", "\"\"")))
                    .collect(Collectors.joining(", ", "SELECT ", " FROM (")));
        }

        public FoundView found() {
            return new FoundView(name.schema(), name.table(), plannedQuery, searchSchema);
        }
    }
}
