package io.sluice.files;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.formats.Fault;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of a file. */
final class FileTable implements Table {
    private static final int MAX_PARTS_OF_A_SPLIT = 8;

    private record Parts(List<Part> parts) implements Split {}

    private final DataFile file;
    private final Framing framing;
    private final Layout layout;
    private final List<Column> columns;
    private final List<Part> parts;
    private final long records;
    private volatile boolean stale;

    FileTable(DataFile file, Framing framing, Layout layout, List<Part> parts, long records) {
        this.file = file;
        this.framing = framing;
        this.layout = layout;
        this.parts = List.copyOf(parts);
        this.records = records;
        boolean nameIsTaken =
                layout.columns().stream().anyMatch(column -> column.name().equals(Column.ERROR.name()));
        columns = Stream.concat(layout.columns().stream(), nameIsTaken ? Stream.empty() : Stream.of(Column.ERROR))
                .toList();
    }

    /** Whether a reader found other bytes than were surveyed, which the file's size and time need not show. */
    boolean isStale() {
        return stale;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public OptionalLong estimateRows(Constraint constraint) {
        return OptionalLong.of(records);
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        layout.warnings(request.columns()).forEach(warning -> context.warn(file.name() + ": " + warning));
        int each =
                file.isSeekable() ? Math.min(MAX_PARTS_OF_A_SPLIT, parts.size() / context.parallelism()) : parts.size();
        return Lists.partition(parts, Math.max(1, each)).stream()
                .<Split>map(some -> new Parts(List.copyOf(some)))
                .toList();
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        try {
            return new Reader(((Parts) split).parts().iterator(), request.columns(), context);
        } catch (IOException failure) {
            throw DataFile.unreadable(file.name(), failure);
        }
    }

    private final class Reader implements SplitReader {
        private final Iterator<Part> remaining;
        private final List<Column> wanted;
        private final QueryContext context;
        private final Layout.Rows rows;
        private final InputStream input;
        private long position;
        private Records record = new Records(framing, new byte[0], 0, 0, 0, 0, true);

        Reader(Iterator<Part> remaining, List<Column> wanted, QueryContext context) throws IOException {
            this.remaining = remaining;
            this.wanted = wanted;
            this.context = context;
            rows = layout.rows(wanted);
            input = file.open();
        }

        @Override
        public @Nullable Batch next() {
            if (!record.next()) {
                if (!remaining.hasNext()) {
                    return null;
                }
                load(remaining.next());
                return Batch.EMPTY;
            }
            VectorBuilder[] builders = wanted.stream()
                    .map(column -> VectorBuilder.of(column.type(), Batch.TARGET_ROWS / (1 + wanted.size() / 32)))
                    .toArray(VectorBuilder[]::new);
            // A record of a few bytes still takes a place in every column.
            int most = Math.min(Batch.TARGET_ROWS, Batch.TARGET_BYTES / Math.max(1, builders.length));
            List<BadRow> badRows = new ArrayList<>();
            int size = 0;
            do {
                if (rows.isRow(record)) {
                    Fault fault = rows.decode(record, builders);
                    if (fault != null) {
                        badRows.add(badRow(size, fault));
                    }
                    size++;
                }
            } while (size < most && record.next());
            context.countRead(size, 0);
            return new Batch(size, Stream.of(builders).map(VectorBuilder::build).toList(), badRows);
        }

        private BadRow badRow(int row, Fault fault) {
            String reason = "line " + record.line() + ": " + fault.reason();
            return new BadRow(
                    row,
                    fault.columns(),
                    reason,
                    () -> file.refusal(
                            reason + ". To read such rows with NULLs, select _error or SET on_bad_record = 'null'"));
        }

        private void load(Part part) {
            byte[] data = record.data.length >= part.length()
                    ? record.data
                    : new byte[Math.max(part.length(), remaining.hasNext() ? Batch.TARGET_BYTES : 0)];
            try {
                long gap = part.offset() - position;
                if (input.skip(gap) != gap
                        || input.readNBytes(data, 0, part.length()) != part.length()
                        || Part.checksum(data, 0, part.length()) != part.checksum()) {
                    stale = true;
                    throw new SluiceException(
                            ErrorCode.DATA_LOST, file.name() + " was overwritten during the query. Run it again");
                }
            } catch (IOException failure) {
                throw DataFile.unreadable(file.name(), failure);
            }
            position = part.offset() + part.length();
            context.countRead(0, part.length());
            record = new Records(framing, data, 0, part.length(), part.offset(), part.line(), true);
        }

        @Override
        public void close() {
            try {
                input.close();
            } catch (IOException failure) {
                throw DataFile.unreadable(file.name(), failure);
            }
        }
    }
}
