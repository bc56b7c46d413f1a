package io.sluice.api.write;

public enum WriteKind {
    INSERT,
    /** Writes the named columns of a row, whether or not its key exists. */
    UPSERT,
    UPDATE,
    DELETE;

    /** Whether the rows are chosen among those that the table has. */
    public boolean choosesRows() {
        return this == UPDATE || this == DELETE;
    }
}
