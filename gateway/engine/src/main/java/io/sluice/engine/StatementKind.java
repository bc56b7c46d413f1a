package io.sluice.engine;

/** What a statement does, as far as a client's protocol tells statements apart. */
public enum StatementKind {
    /** Anything with a result that ends. */
    QUERY,
    /** A result that follows a log, and ends only at its LIMIT or when it is closed. */
    STREAM,
    INSERT,
    UPSERT,
    UPDATE,
    DELETE,
    CREATE_TABLE,
    CREATE_TABLE_AS,
    CREATE_VIEW,
    DROP_TABLE,
    DROP_VIEW,
    /** Such as SET: no result, and nothing stored. */
    COMMAND;

    /** Whether it changes what is stored, which no rollback undoes. */
    public boolean writes() {
        return this != QUERY && this != STREAM && this != COMMAND;
    }
}
