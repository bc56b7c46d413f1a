package io.sluice.engine.catalog;

import io.sluice.api.Source;
import io.sluice.api.write.WriteTarget;

/** A table that a user may write, with its exact names. */
public record FoundTarget(String schema, String name, Source source, WriteTarget target) {
    /** The table function that gives what UPDATE and DELETE choose from. */
    public static final String CHANGEABLE = "changeable";

    public String label() {
        return schema + "." + name;
    }
}
