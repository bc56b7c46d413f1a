package io.sluice.formats.schema;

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
}
