package io.sluice.files;

import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the records of one version of a file become rows. */
interface Layout {
    List<Column> columns();

    /** What someone who reads these columns should know of how the file was read. */
    List<String> warnings(List<Column> wanted);

    Rows rows(List<Column> wanted);

    /** Reads records for one thread. */
    interface Rows {
        /** False for a record that holds no data, such as an empty row. Always called before {@link #decode}. */
        boolean isRow(Records record);

        @Nullable Fault decode(Records record, VectorBuilder[] builders);
    }

    /** Finds the layout, from the first bytes of a file and then from each of its records. */
    interface Finder {
        Framing framing();

        /** Where in the first bytes the records begin. */
        int start();

        /** Returns false for a mark that follows the last record. */
        boolean add(Records record);

        Layout finish();
    }
}
