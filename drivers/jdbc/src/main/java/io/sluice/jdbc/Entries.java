package io.sluice.jdbc;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/** Statements with their parameters, encoded as they are added. A text that repeats is sent once. */
final class Entries {
    /** A request has 8 MB, of which its envelope needs a little. */
    private static final int MAX_BYTES = (8 << 20) - (4 << 10);

    private final ByteString.Output bytes = ByteString.newOutput();
    private final CodedOutputStream output = CodedOutputStream.newInstance(bytes, 512);
    private @Nullable String lastSql;
    private int count;

    /** An entry that is refused leaves the others as they are. */
    void add(String sql, List<Common.TypedValue> parameters) throws SQLException {
        boolean repeats = sql.equals(lastSql);
        long size = 1L
                + (repeats ? 0 : CodedOutputStream.computeStringSizeNoTag(sql))
                + CodedOutputStream.computeUInt32SizeNoTag(parameters.size());
        for (Common.TypedValue value : parameters) {
            size += CodedOutputStream.computeMessageSizeNoTag(value);
        }
        if (count == Writes.MAX_BATCH_ENTRIES || output.getTotalBytesWritten() + size > MAX_BYTES) {
            throw Errors.of(
                    "54000",
                    "A write or a batch has a limit of 8 MB, and a batch of 100,000 entries. Send less at a time.");
        }
        try {
            output.writeBoolNoTag(repeats);
            if (!repeats) {
                output.writeStringNoTag(sql);
            }
            output.writeUInt32NoTag(parameters.size());
            for (Common.TypedValue value : parameters) {
                output.writeMessageNoTag(value);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        lastSql = sql;
        count++;
    }

    int count() {
        return count;
    }

    ByteString encoded() {
        try {
            output.flush();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteString();
    }
}
