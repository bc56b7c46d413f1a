package io.sluice.server.shell;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one result as its rows arrive. The values are those of {@link Cells#read}. */
interface RowPrinter {
    void print(List<@Nullable Object> row) throws IOException;

    /** Not called after a failure, so that a result that is cut short does not look whole. */
    void finish() throws IOException;
}
