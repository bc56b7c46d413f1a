package io.sluice.server.avatica;

import io.sluice.api.batch.Vector;
import java.nio.ByteBuffer;

/** Writes the rows of one frame, straight from vectors to wire bytes. */
interface RowEncoder {
    /** The columns are scalars, or arrays of scalars. */
    void append(Vector[] columns, int row);

    int size();

    ByteBuffer finish();
}
