package io.sluice.files;

import java.io.Serializable;
import java.util.zip.CRC32C;

/**
 * Whole records of a file. The checksum lets a query read a file that has grown since it was surveyed, and notice one
 * that was overwritten.
 *
 * @param offset in the file's text, after any decompression
 */
record Part(long offset, int length, long line, long checksum) implements Serializable {
    static long checksum(byte[] data, int start, int end) {
        CRC32C checksum = new CRC32C();
        checksum.update(data, start, end - start);
        return checksum.getValue();
    }
}
