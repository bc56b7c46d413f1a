package io.sluice.hbase.scan;

import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.SplitReader;
import io.sluice.hbase.client.Feed;
import java.util.function.ToIntFunction;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Decodes a feed until it ends or has given the rows of a limit. */
public final class FeedReader implements SplitReader {
    public interface Decoder {
        Batch decode(Result[] results);

        /** How many fetched records a result stands for. */
        default int records(Result result) {
            return result.mayHaveMoreCellsInRow() ? 0 : 1;
        }

        /** The rows that were held back in case more of their cells followed. */
        default Batch finish() {
            return Batch.EMPTY;
        }
    }

    private final Feed feed;
    private final Decoder decoder;
    private final QueryContext context;
    private long rowsWanted;

    public FeedReader(Feed feed, Decoder decoder, long limit, QueryContext context) {
        this.feed = feed;
        this.decoder = decoder;
        this.rowsWanted = limit;
        this.context = context;
    }

    static void count(Result[] results, ToIntFunction<Result> records, QueryContext context) {
        long rows = 0;
        long bytes = 0;
        for (Result result : results) {
            rows += records.applyAsInt(result);
            for (Cell cell : result.rawCells()) {
                bytes += cell.getSerializedSize();
            }
        }
        context.countRead(rows, bytes);
    }

    @Override
    public @Nullable Batch next() {
        if (rowsWanted <= 0) {
            return null;
        }
        Result[] results = feed.poll();
        if (results == null) {
            rowsWanted = 0;
            Batch last = decoder.finish();
            return last.size() == 0 ? null : last;
        }
        if (results.length == 0) {
            return Batch.EMPTY;
        }
        count(results, decoder::records, context);
        Batch batch = decoder.decode(results);
        // A bad row may yet be filtered out, so it does not count towards the limit.
        rowsWanted -= batch.size() - batch.badRows().size();
        return batch;
    }

    @Override
    public void close() {
        feed.close();
    }
}
