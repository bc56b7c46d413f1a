package io.sluice.formats.schema;

import io.sluice.api.type.Binary;
import java.util.List;

/** Finds the schema of each record, from what comes before its fields. Safe for many threads. */
public interface Framing {
    /**
     * Steps over what names the schema, and leaves the input on the record's fields. The same schema is the same
     * instance. Throws {@link BadData} for a fault of the record, and a SluiceException for any other.
     */
    WriterSchema select(Input input);

    /** The same for one thread, which can remember its last schema. */
    default Framing forOneThread() {
        return this;
    }

    /** The schemas that are known with no record in hand. */
    default List<WriterSchema> known() {
        return List.of();
    }

    /** Whether no bytes at all are a record, and not a row of NULLs. */
    default boolean readsEmptyRecords() {
        return false;
    }

    /** The same for one statement that writes, with the schemas that a registry's subject has now. */
    default Framing forWriting(String subject) {
        return this;
    }

    /** The types that can be written to a table whose records have the seen ones. Of two with one name, the later is newer. */
    default List<Target> targets(List<WriterSchema> seen) {
        return known().stream()
                .map(schema -> new Target(schema.typeName(), new Binary(new byte[0]), () -> schema))
                .toList();
    }
}
