package io.sluice.server.avatica;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.server.http.Visitor;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.Failures;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a write that a stock driver sends again from one that its application repeats. The bodies are the same, but the
 * reply to each write sets a cookie, its receipt, which only a client that got the reply can send back.
 */
final class Receipts {
    /** Stands for a statement, since a rollback has none. */
    static final int ROLLBACK = 0;

    private static final String PROBE = "sluice-cookies";
    private static final String RECEIPT = "sluice-receipt-";

    /** Several cookies, so that the threads of one connection seldom overwrite each other's. */
    private static final int COOKIES = 16;

    private static final class Attempt {
        final HashCode request;
        final String presented;
        final String receipt = Long.toHexString(ThreadLocalRandom.current().nextLong());
        final CompletableFuture<Supplier<List<ByteBuffer>>> reply = new CompletableFuture<>();
        boolean arrived;

        /** Another write has come since, so the application may have given up on this one and may now mean it anew. */
        volatile boolean overtaken;

        Attempt(HashCode request, String presented) {
            this.request = request;
            this.presented = presented;
        }
    }

    private final Map<Integer, Attempt> latest = new HashMap<>();
    private final Map<String, Attempt> byReceipt = new HashMap<>();
    private @Nullable Attempt newest;

    static Receipts of(ClientSession session) {
        return session.attachments().get(Receipts.class, Receipts::new);
    }

    /** Later requests then show whether cookies get through. */
    static void probe(Visitor visitor) {
        visitor.setCookie(PROBE, "1");
    }

    static boolean keepsCookies(Visitor visitor) {
        return !visitor.cookie(PROBE).isEmpty();
    }

    /** Does the work, unless the request is one that was sent before. That gets the earlier reply. */
    List<ByteBuffer> once(int statement, byte[] request, Visitor visitor, Supplier<List<ByteBuffer>> work) {
        String cookie = RECEIPT + Math.floorMod(statement, COOKIES);
        Attempt own = new Attempt(Hashing.sha256().hashBytes(request), visitor.cookie(cookie));
        Attempt earlier = enter(statement, own);
        visitor.setCookie(cookie, (earlier == null ? own : earlier).receipt);
        if (earlier == null) {
            own.reply.complete(attempt(work));
            return own.reply.join().get();
        }
        boolean isResent = keepsCookies(visitor) && earlier.presented.equals(own.presented) && !earlier.overtaken;
        if (earlier.reply.isDone() && !isResent) {
            throw new SluiceException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "This statement has just run the same write, and the gateway cannot tell whether the driver is sending"
                            + " it again after a lost reply. It was not run a second time. To repeat a write, use a new"
                            + " statement, or let cookies through to the gateway.");
        }
        return earlier.reply.join().get();
    }

    /** The same request, if its reply may not have arrived. Otherwise this one becomes the statement's latest. */
    private synchronized @Nullable Attempt enter(int statement, Attempt own) {
        Attempt confirmed = byReceipt.get(own.presented);
        if (confirmed != null) {
            confirmed.arrived = true;
        }
        Attempt earlier = latest.get(statement);
        if (earlier != null && !earlier.arrived && earlier.request.equals(own.request)) {
            return earlier;
        }
        forget(statement);
        forget(ROLLBACK);
        if (newest != null) {
            newest.overtaken = true;
        }
        newest = own;
        latest.put(statement, own);
        byReceipt.put(own.receipt, own);
        return null;
    }

    synchronized void forget(int statement) {
        Attempt last = latest.remove(statement);
        if (last != null) {
            byReceipt.remove(last.receipt);
        }
    }

    private static Supplier<List<ByteBuffer>> attempt(Supplier<List<ByteBuffer>> work) {
        try {
            List<ByteBuffer> reply = work.get();
            return () -> reply.stream().map(ByteBuffer::duplicate).toList();
        } catch (RuntimeException | Error thrown) {
            SluiceException failure = Failures.forUser(thrown);
            return () -> {
                throw failure;
            };
        }
    }
}
