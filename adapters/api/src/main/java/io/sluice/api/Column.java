package io.sluice.api;

import io.sluice.api.type.DataType;
import java.io.Serializable;

/** A column of a table. Any column can hold NULL. */
public record Column(String name, DataType type, Role role, String remarks) implements Serializable {
    public enum Role {
        DATA,
        /** Shown by {@code *}, but ignored by NATURAL JOIN. */
        METADATA,
        /** Can be named, but {@code *}, NATURAL JOIN and the catalog leave it out. */
        HIDDEN,
        /** Hidden, and never asked of a reader: the engine reads every data column and fills it from the bad rows. */
        ERROR
    }

    public static final Column ERROR =
            new Column("_error", DataType.VARCHAR, Role.ERROR, "Why the row could not be read in full");

    public static Column of(String name, DataType type) {
        return new Column(name, type, Role.DATA, "");
    }

    public boolean isVisible() {
        return role == Role.DATA || role == Role.METADATA;
    }

    public Column withType(DataType newType) {
        return new Column(name, newType, role, remarks);
    }
}
