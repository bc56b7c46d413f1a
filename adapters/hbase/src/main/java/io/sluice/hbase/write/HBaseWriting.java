package io.sluice.hbase.write;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.Writing;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/** Gathers rows into flights, and keeps several under way. A flight waits for any earlier one that has one of its rows. */
public final class HBaseWriting implements Writing {
    public interface Listener {
        void onWritten(TableName table, long rows, Collection<Cell> examples);
    }

    private record UnderWay(Flight flight, CompletableFuture<Flight.Landing> landing) {}

    private static final int MAX_UNDER_WAY = 8;
    private static final long POLL_MILLIS = 20;
    private static final Executor THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("hbase-write-%d")
            .build());

    private final QueryContext context;
    private final Listener listener;
    private final Deque<UnderWay> underWay = new ArrayDeque<>();

    private @Nullable WriteRequest request;
    private @Nullable RowEncoder encoder;
    private @Nullable Flight boarding;
    private @Nullable RuntimeException failure;
    private volatile boolean stopped;
    private long written;
    private long inDoubt;

    public HBaseWriting(QueryContext context, Listener listener) {
        this.context = context;
        this.listener = listener;
    }

    @Override
    public boolean isAtomic() {
        return false;
    }

    @Override
    public void write(WriteRequest next, Batch rows) {
        if (rows.size() == 0) {
            return;
        }
        if (encoder == null || !next.equals(request)) {
            depart();
            encoder = new RowEncoder(next);
            request = next;
        }
        RowTarget target = (RowTarget) next.target();
        for (RowWrite row : encoder.encode(rows)) {
            if (row.seen() != null && Mutations.isFromTheFuture(row.seen())) {
                context.warnOnce("Rows of " + target.name()
                        + " have timestamps in the future, and this statement's writes got the same."
                        + " HBase hides later writes to those cells unless their timestamps are higher.");
            }
            if (boarding == null || !boarding.add(row)) {
                depart();
                boarding = new Flight(target, next.kind(), encoder.mapFamilies());
                boarding.add(row);
            }
            if (boarding.isFull()) {
                depart();
            }
        }
    }

    private void depart() {
        Flight flight = boarding;
        if (flight == null) {
            return;
        }
        while (underWay.size() >= MAX_UNDER_WAY
                || underWay.stream().anyMatch(earlier -> earlier.flight().sharesARowWith(flight))) {
            awaitOldest();
        }
        if (stopped) {
            awaitAll();
        }
        context.checkCancelled();
        boarding = null;
        underWay.add(new UnderWay(flight, CompletableFuture.supplyAsync(() -> fly(flight), THREADS)));
    }

    private Flight.Landing fly(Flight flight) {
        Flight.Landing landing = flight.fly(() -> stopped);
        if (landing.failure() != null) {
            stopped = true;
        }
        return landing;
    }

    @Override
    public void commit() {
        depart();
        awaitAll();
    }

    private void awaitAll() {
        while (!underWay.isEmpty()) {
            awaitOldest();
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void awaitOldest() {
        CompletableFuture<Flight.Landing> landing = underWay.element().landing();
        while (!landing.isDone()) {
            try {
                landing.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException | ExecutionException e) {
                context.checkCancelled();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SluiceException(
                        ErrorCode.CANCELLED, "The statement was stopped while it waited for HBase", e);
            }
        }
        count(underWay.remove());
    }

    private void count(UnderWay done) {
        Flight.Landing landing = done.landing().join();
        written += landing.written();
        inDoubt += landing.inDoubt();
        // The first doubt outranks any other failure, which would invite a retry.
        if (failure == null || (landing.inDoubt() > 0 && landing.inDoubt() == inDoubt)) {
            failure = landing.failure();
        }
        if (landing.written() > 0) {
            listener.onWritten(done.flight().target().remote().name(), landing.written(), landing.examples());
        }
    }

    @Override
    public long rowsWritten() {
        return written;
    }

    @Override
    public long rowsInDoubt() {
        return inDoubt;
    }

    @Override
    public void close() {
        stopped = true;
        boarding = null;
        while (!underWay.isEmpty()) {
            count(underWay.remove());
        }
    }
}
