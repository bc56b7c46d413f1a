package io.sluice.formats;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;

/** The errors of values that a record cannot hold. They quote no value, since they are logged. */
public final class Refusals {
    private Refusals() {}

    /** The path is the column, and the way to the value within it. */
    public static SluiceException of(ErrorCode code, String path, String reason) {
        return new SluiceException(code, "Cannot write column '" + path + "': " + reason);
    }

    public static SluiceException ofChangeEvents() {
        return new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                "A table with envelope: debezium can only be read. Its events report the changes of a database,"
                        + " so write to that database");
    }
}
