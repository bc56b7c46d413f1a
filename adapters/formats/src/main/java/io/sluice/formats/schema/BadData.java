package io.sluice.formats.schema;

import io.sluice.api.type.DataType;

/** Ends the reading of a record or a field. It has no stack trace, as a topic can hold millions of bad records. */
public final class BadData extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    /** The reason quotes no value, which the reader may have no right to see. */
    public BadData(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public static BadData misfit(String found, DataType type) {
        return new BadData("it holds " + found + " that does not fit " + (type.isNested() ? type.kind() : type));
    }

    public String reason() {
        return reason;
    }
}
