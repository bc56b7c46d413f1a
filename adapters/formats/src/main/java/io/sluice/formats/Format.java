package io.sluice.formats;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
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

    /**
     * Writes records of these columns, which are among {@link #columns}, so that {@link #decoder} reads the same values
     * and NULL or their defaults for the others. Throws the reason if it cannot, such as a required field that is not among them.
     */
    default Encoder encoder(List<Column> given) {
        throw new SluiceException(ErrorCode.NOT_SUPPORTED, "Records of this format can only be read");
    }

    /**
     * The format whose {@link #encoder encoders} one statement uses. It has settled which of a registry's schemas to
     * write, and how to write what the columns leave open. It is not for reading.
     */
    default Format forWriting(Destination destination) {
        return this;
    }

    /** The columns as a statement fills them. A type that was only inferred can take more than the records had. */
    default List<Column> writableColumns() {
        return columns();
    }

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
