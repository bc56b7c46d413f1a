package io.sluice.formats;

import io.sluice.api.Column;
import java.util.List;

/** One way to read records, with fixed columns. Safe for many threads. */
public interface Format {
    /** The fields of a record. Plain text or bytes have none. */
    List<Column> columns();

    /** Whether the columns leave out nothing that records are known to hold. */
    default boolean isComplete() {
        return true;
    }

    /** Reads only the wanted columns, which are among {@link #columns}. A ROW may list only some of its fields. */
    Decoder decoder(List<Column> wanted);

    /** Reads all columns as the parts of one value, so a field that {@link #learn} would add is a fault of them all. */
    default Decoder wholeDecoder() {
        return decoder(columns());
    }

    /**
     * A format whose columns also fit these records, which is how columns are first inferred and later widened. Records
     * in another format are ignored. Returns this instance if nothing changes.
     */
    default Format learn(List<byte[]> records) {
        return this;
    }
}
