package io.sluice.engine.catalog;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.write.WriteKind;
import io.sluice.engine.Catalog;
import io.sluice.engine.Right;
import io.sluice.engine.execution.Barrier;
import java.util.List;
import java.util.Optional;

/** Finds the tables that one user's statements write. A right to insert needs no right to read. */
public final class Targets {
    private final UserCatalog catalog;
    private final Rights rights;

    Targets(UserCatalog catalog, Rights rights) {
        this.catalog = catalog;
        this.rights = rights;
    }

    /** Throws the reason if the user cannot write the table in this way. */
    public FoundTarget find(TableName name, WriteKind kind) {
        Relation found = insertable(name).map(this::findUnseen).orElseGet(() -> catalog.find(name));
        String schema = found.schema();
        String label = schema + "." + found.name();
        if (Catalog.isBuiltIn(schema) || !catalog.schemaNames().contains(schema)) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, label + " can only be read");
        }
        for (Right right : needed(kind)) {
            if (!rights.allows(right, schema, found.name())) {
                throw new SluiceException(
                        ErrorCode.ACCESS_DENIED,
                        kind + " needs a grant that allows " + right + " on " + label
                                + ", in a role that has no row filter, mask or column list for it");
            }
        }
        if (kind.choosesRows() && !rights.seesAllOf(schema, found.name())) {
            throw new SluiceException(
                    ErrorCode.ACCESS_DENIED, kind + " needs a grant that allows select on all of " + label);
        }
        if (rights.lineage().view(schema, found.name()).isPresent()) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, label + " is a view. Write to the table that it reads");
        }
        Source source = rights.lineage().source(schema);
        return new FoundTarget(schema, found.name(), source, source.writeTarget(found.name()));
    }

    /** Looks for new columns. */
    public void refresh(FoundTarget found) {
        found.source().refreshTable(found.name());
    }

    /** The table if the user may add to it and not read it. Such a user types its name exactly, having no listing. */
    private Optional<TableName> insertable(TableName name) {
        String written = name.parts().size() == 2 ? name.parts().get(0) : name.defaultSchema();
        return catalog.schemaNames().stream()
                .filter(schema -> name.parts().size() <= 2 && schema.equalsIgnoreCase(written))
                .filter(schema ->
                        !rights.mayRead(schema, name.table()) && rights.allows(Right.INSERT, schema, name.table()))
                .filter(schema -> exists(schema, name.table()))
                .findFirst()
                .map(schema -> new TableName(List.of(schema, name.table()), null, null).byDefiner());
    }

    private Relation findUnseen(TableName name) {
        try {
            return catalog.find(name);
        } catch (SluiceException failure) {
            // Sampling can fail on a record, and say what is in it.
            throw Barrier.conceal(String.join(".", name.parts()), failure);
        }
    }

    private boolean exists(String schema, String table) {
        Source source = rights.lineage().source(schema);
        if (!source.tableNames().contains(table)) {
            source.refreshTableNames();
        }
        return source.tableNames().contains(table);
    }

    private static List<Right> needed(WriteKind kind) {
        return switch (kind) {
            case INSERT -> List.of(Right.INSERT);
            case UPSERT -> List.of(Right.INSERT, Right.UPDATE);
            case UPDATE -> List.of(Right.UPDATE);
            case DELETE -> List.of(Right.DELETE);
        };
    }

    /** Whether a relation may show what is written to the target. Two schemas of one kind may be the same cluster. */
    public boolean shows(Relation read, FoundTarget written) {
        if (!catalog.schemaNames().contains(read.schema()) || Catalog.isBuiltIn(read.schema())) {
            return false;
        }
        Source source = rights.lineage().source(read.schema());
        return source.getClass().equals(written.source().getClass())
                && storedName(source, read.name()).equalsIgnoreCase(storedName(written.source(), written.name()));
    }

    private static String storedName(Source source, String table) {
        return source.mappings().getOrDefault(table, table);
    }
}
