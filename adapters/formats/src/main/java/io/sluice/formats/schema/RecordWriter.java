package io.sluice.formats.schema;

import io.sluice.formats.Output;

/** Writes the fields of records of one schema, for one thread. */
public interface RecordWriter {
    /** Takes a ROW of the given columns. */
    void write(Given row, Output out);
}
