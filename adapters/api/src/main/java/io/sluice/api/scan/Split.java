package io.sluice.api.scan;

import java.io.Serializable;
import java.util.OptionalLong;

/** A part of a scan, as plain data: no connection and no credential. */
public interface Split extends Serializable {
    /** The most rows that it can hold, if that is known. */
    default OptionalLong maxRows() {
        return OptionalLong.empty();
    }
}
