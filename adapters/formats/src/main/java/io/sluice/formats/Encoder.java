package io.sluice.formats;

import io.sluice.api.batch.Vector;
import java.util.List;

/** Writes records for one thread. */
public interface Encoder {
    /**
     * One row of the vectors, which are the columns that the encoder was made for. A value that the record could not hold
     * exactly throws a {@link io.sluice.api.SluiceException} that names its column.
     */
    byte[] encode(List<Vector> columns, int row);
}
