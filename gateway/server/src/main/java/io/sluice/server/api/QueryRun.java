package io.sluice.server.api;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Query;
import io.sluice.server.http.DecodingRoom;
import io.sluice.server.http.RequestBody;
import io.sluice.server.http.Visitor;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Cursor;
import io.sluice.server.session.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.Request;

/** One statement, from its request to the end of its result. It stops when its client leaves, as its session then closes. */
final class QueryRun {
    /** How often a client hears of progress, and is looked for. */
    private static final Duration TICK = Duration.ofMillis(100);

    /** A result below this is sent whole, so that its error has a status. */
    private static final int HELD_BYTES = 256 << 10;

    /** Planning and writing block, and the request's thread must go on watching its client. */
    private static final ExecutorService STARTERS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("sluice-api-%d")
            .setDaemon(true)
            .build());

    private final Request request;
    private final ClientSession session;
    private final Reply reply;
    private long lastTick = System.nanoTime();

    QueryRun(Request request, ClientSession session, Reply reply) {
        this.request = request;
        this.session = session;
        this.reply = reply;
    }

    /** Throws a failure only if nothing has been sent. After that, it goes into the result. */
    void run(Input input) throws IOException {
        ResultWriter writer = ResultWriter.of(input, reply);
        try {
            OptionalLong limit;
            Cursor cursor;
            try (RequestBody body = input.readBody();
                    DecodingRoom room = DecodingRoom.enter(body.bytes().length)) {
                QueryRequest asked = QueryRequest.of(input, body);
                limit = asked.limit();
                cursor = start(asked, writer);
            }
            reply.setHeader("Sluice-Query-Id", cursor.queryId());
            boolean more = !cursor.columns().isEmpty() && deliver(cursor, writer, limit.orElse(Long.MAX_VALUE));
            writer.end(cursor, more, session.engine());
        } catch (RuntimeException | Error failure) {
            if (!reply.hasBegun()) {
                throw failure;
            }
            writer.fail(Failures.forUser(failure));
            if (!writer.isEventful()) {
                reply.sendPart();
                throw new EOFException("The result is incomplete");
            }
        }
    }

    private Cursor start(QueryRequest asked, ResultWriter writer) throws IOException {
        // A request that waits for rows is not an idle connection.
        request.addIdleTimeoutListener(timeout -> false);
        if (asked.schema() != null) {
            session.engine().useSchema(asked.schema());
        }
        asked.settings().forEach(session.engine()::set);
        // One row more tells whether the limit cut the result. A stream would wait for it.
        OptionalLong maxRows = asked.limit().stream().map(limit -> limit + 1).findAny();
        ClientStatement statement = session.createStatement();
        Future<Cursor> started = STARTERS.submit(() -> statement.execute(asked.sql(), asked.parameters(), maxRows));
        while (true) {
            try {
                return Uninterruptibles.getUninterruptibly(started, TICK);
            } catch (ExecutionException failure) {
                throw Failures.forUser(Objects.requireNonNull(failure.getCause()));
            } catch (TimeoutException working) {
                Query query = statement.working().orElse(null);
                if (query != null) {
                    tick(writer, query.id(), query.progress());
                }
            }
        }
    }

    /** Says whether rows were left out. */
    private boolean deliver(Cursor cursor, ResultWriter writer, long limit) throws IOException {
        writer.begin(cursor);
        long left = limit;
        boolean more = false;
        while (!(cursor.isLive() && left == 0)) {
            if (cursor.isLive() ? reply.size() > 0 : reply.size() >= HELD_BYTES) {
                FileResult.tell(reply, cursor);
                reply.sendPart();
            }
            Batch batch = cursor.poll(TICK);
            if (batch == null) {
                return more;
            }
            int count = (int) Math.min(left, batch.size());
            if (count > 0) {
                writer.rows(batch, count);
            }
            left -= count;
            more |= count < batch.size();
            if (System.nanoTime() - lastTick >= TICK.toNanos()) {
                tick(writer, cursor.queryId(), cursor.progress());
            }
        }
        return true;
    }

    private void tick(ResultWriter writer, String queryId, Query.Progress progress) throws IOException {
        lastTick = System.nanoTime();
        if (Visitor.hasLeft(request)) {
            throw new EOFException("The client has left");
        }
        if (writer.isEventful()) {
            writer.progress(queryId, progress);
            reply.sendPart();
        }
    }
}
