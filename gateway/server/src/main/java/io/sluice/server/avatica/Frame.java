package io.sluice.server.avatica;

import java.nio.ByteBuffer;

/** Encoded rows. The offset counts the rows of all earlier frames. */
record Frame(long offset, int rowCount, boolean done, ByteBuffer encodedRows) {
    /** A view of its own for each reply, since a frame can be sent twice. */
    ByteBuffer rows() {
        return encodedRows.duplicate();
    }
}
