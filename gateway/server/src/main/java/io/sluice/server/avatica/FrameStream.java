package io.sluice.server.avatica;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.server.session.Cursor;
import io.sluice.server.session.Failures;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a cursor into frames. The sizes that clients ask for are ignored: their defaults are 100 rows or everything, and
 * all of them take what they get. A frame ends when it is full or when its rows have waited long enough.
 *
 * <p>One thread at a time works on a stream. Closing the cursor takes no lock here, so it interrupts a waiting fetch.
 */
final class FrameStream {
    private static final int MIN_ROWS = 100;
    private static final int FIRST_ROWS = 500;

    private static final long QUICK_CLIENT_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SLOW_CLIENT_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** How long rows wait for more rows, or for the end, before they are sent. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Cursor cursor;
    private final FrameFormat format;

    private Vector[] batch = new Vector[0];
    private int batchSize;
    private int batchPosition;
    private boolean ended;
    private @Nullable SluiceException failure;

    private @Nullable FrameEncoder pending;
    private int pendingRows;
    private int rowLimit = FIRST_ROWS;
    private int lastBytes;
    private long lastSent = System.nanoTime();
    private long nextOffset;

    /** Soft, because statements that stay open must not fill the heap with their last frames. */
    private SoftReference<@Nullable Frame> lastFetched = new SoftReference<>(null);

    private FrameStream(Cursor cursor, FrameFormat format) {
        this.cursor = cursor;
        this.format = format;
        cursor.setHoldsRows(true);
    }

    static FrameStream of(Cursor cursor, FrameFormat format) {
        return cursor.reader(FrameStream.class, () -> new FrameStream(cursor, format));
    }

    /** The frame that travels with the reply to an execute request. */
    synchronized Frame first(boolean mayBeEmpty, BooleanSupplier clientLeft) {
        fill(mayBeEmpty, clientLeft);
        // Only here does the Java driver turn an error into a SQLException, so it does not wait behind the rows.
        if (failure != null) {
            throw failure;
        }
        return take();
    }

    /** The next frame, or the last one again if that is what the offset asks for. */
    synchronized Frame fetch(long offset, boolean mayBeEmpty, FrameFormat asked, BooleanSupplier clientLeft) {
        if (!asked.equals(format)) {
            throw new SluiceException(
                    ErrorCode.PROTOCOL_VIOLATION, "A result must be fetched in the serialization that opened it");
        }
        if (offset != nextOffset) {
            return replay(offset);
        }
        // A slow client gets fewer rows at a time, so that it comes back before its cursor expires.
        long away = System.nanoTime() - lastSent;
        if (away < QUICK_CLIENT_NANOS && nextOffset > 0) {
            rowLimit = Math.min(format.maxRows(), rowLimit * 2);
        } else if (away > SLOW_CLIENT_NANOS) {
            rowLimit = MIN_ROWS;
        }
        fill(mayBeEmpty, clientLeft);
        if (failure != null && pendingRows == 0) {
            throw failure;
        }
        Frame frame = take();
        lastFetched = new SoftReference<>(frame);
        return frame;
    }

    /** Has the next frame built while the client decodes this one, and returns this one. */
    Frame buildNext(Frame sent, Executor afterReply) {
        if (!sent.done() && sent.rowCount() > 0) {
            afterReply.execute(this::buildAhead);
        }
        return sent;
    }

    /** Encodes the rows that are ready. Never waits for the query. */
    private synchronized void buildAhead() {
        while (encodeBatch() && poll(0) && batchSize > 0) {
            // The conditions do the work.
        }
    }

    private Frame replay(long offset) {
        Frame last = lastFetched.get();
        if (last != null && last.offset() == offset) {
            return last;
        }
        throw new SluiceException(
                ErrorCode.PROTOCOL_VIOLATION,
                "Cannot fetch from row " + offset + ": the result moves forward only, and is at row " + nextOffset
                        + (offset == 0 ? ". The Go driver fetches from row 0 before version 5.3.0." : ""));
    }

    /** Go ends a result at an empty frame and Python fails on one, so for them this waits for a row or the end. */
    private void fill(boolean mayBeEmpty, BooleanSupplier clientLeft) {
        long deadline = System.nanoTime() + format.emptyFrameAfter().toNanos();
        boolean lingering = false;
        while (encodeBatch()) {
            long now = System.nanoTime();
            if (pendingRows > 0 && !lingering) {
                lingering = true;
                deadline = cursor.isLive() ? now : now + LINGER_NANOS;
            }
            if (now - deadline >= 0) {
                if (lingering || mayBeEmpty) {
                    return;
                }
                if (cursor.isLive() && clientLeft.getAsBoolean()) {
                    cursor.cancel();
                }
                deadline = now + format.emptyFrameAfter().toNanos();
            }
            poll(deadline - now);
        }
        if (batchPosition == batchSize && !ended && failure == null) {
            // Looks ahead, so that the end can travel with the last rows.
            poll(0);
        }
    }

    /** Encodes rows of the current batch, and returns whether the frame wants another batch. */
    private boolean encodeBatch() {
        if (failure != null) {
            return false;
        }
        FrameEncoder encoder = encoder();
        try {
            while (pendingRows < rowLimit && encoder.size() < format.maxBytes()) {
                if (batchPosition == batchSize) {
                    return !ended;
                }
                int from = batchPosition;
                batchPosition = encoder.append(
                        batch, from, Math.min(batchSize, from + rowLimit - pendingRows), format.maxBytes());
                pendingRows += batchPosition - from;
            }
        } catch (RuntimeException | Error unexpected) {
            // The frame ends in half a row, so none of it can be sent.
            pendingRows = 0;
            failure = cursor.fail(Failures.forUser(unexpected));
        }
        return false;
    }

    /** Replaces the used-up batch, and returns whether there was another. */
    private boolean poll(long waitNanos) {
        batch = new Vector[0];
        batchSize = 0;
        batchPosition = 0;
        try {
            Batch next = cursor.poll(Duration.ofNanos(waitNanos));
            if (next == null) {
                ended = true;
                return false;
            }
            batch = next.columns().stream().map(format.toClientType()).toArray(Vector[]::new);
            batchSize = next.size();
            return true;
        } catch (RuntimeException | Error thrown) {
            failure = cursor.fail(Failures.forUser(thrown));
            return false;
        }
    }

    private FrameEncoder encoder() {
        if (pending == null) {
            pending = format.newEncoder().apply(ended ? 0 : Math.min(lastBytes, 2 * format.maxBytes()) + 1024);
        }
        return pending;
    }

    private Frame take() {
        lastBytes = encoder().size();
        Frame frame = new Frame(nextOffset, pendingRows, ended, encoder().finish());
        nextOffset += pendingRows;
        cursor.setHoldsRows(!ended);
        cursor.setClientWaits(!ended && (cursor.isLive() ? pendingRows == 0 : nextOffset == 0));
        pending = null;
        pendingRows = 0;
        lastSent = System.nanoTime();
        return frame;
    }
}
