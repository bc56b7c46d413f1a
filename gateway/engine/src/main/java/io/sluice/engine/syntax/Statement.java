package io.sluice.engine.syntax;

import io.sluice.engine.definition.Definition;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Every statement that Sluice accepts. */
public sealed interface Statement {
    /**
     * Planning changes the tree, so each attempt parses anew.
     *
     * @param parameterIndexes which parameter each {@code $n} is, in the order of the text. Empty if they are {@code ?}.
     */
    record Select(SqlNode query, List<Integer> parameterIndexes) implements Statement {
        public Select(SqlNode query) {
            this(query, List.of());
        }
    }

    record Explain(Select select, Form form) implements Statement {
        public enum Form {
            STAGES,
            ANALYZE,
            LOGICAL,
            JAVA,
            SQL
        }
    }

    /** The parameters are as in {@link Select}. */
    record Write(WriteSyntax syntax, boolean isExplained, List<Integer> parameterIndexes) implements Statement {}

    record Define(Definition definition) implements Statement {}

    /** With no value, restores the default. */
    record Set(String name, @Nullable String value) implements Statement {}

    record Use(String schema) implements Statement {}

    record Kill(String queryId) implements Statement {}

    record Describe(List<String> table) implements Statement {}

    record ShowCreateTable(List<String> table) implements Statement {}

    record ShowSchemas() implements Statement {}

    record ShowTables(@Nullable String schema) implements Statement {}

    record ShowQueries() implements Statement {}

    record ShowWarnings() implements Statement {}
}
