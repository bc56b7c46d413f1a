package io.sluice.engine.definition;

import io.sluice.api.write.TableSketch;
import io.sluice.engine.StatementKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that defines or drops a table or a view. */
public sealed interface Definition {
    /** The parts of the name, as they were written. */
    List<String> name();

    StatementKind kind();

    record CreateTable(
            List<String> name,
            boolean ifAbsent,
            TableSketch sketch,
            @Nullable String query) implements Definition {
        @Override
        public StatementKind kind() {
            return query == null ? StatementKind.CREATE_TABLE : StatementKind.CREATE_TABLE_AS;
        }
    }

    /**
     * CREATE VIEW.
     *
     * @param columns none if they have the query's names
     */
    record CreateView(List<String> name, boolean replaces, boolean ifAbsent, List<String> columns, String query)
            implements Definition {
        @Override
        public StatementKind kind() {
            return StatementKind.CREATE_VIEW;
        }
    }

    record Drop(List<String> name, boolean isView, boolean ifPresent, boolean cascades) implements Definition {
        @Override
        public StatementKind kind() {
            return isView ? StatementKind.DROP_VIEW : StatementKind.DROP_TABLE;
        }
    }
}
