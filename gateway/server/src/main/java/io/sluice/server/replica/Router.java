package io.sluice.server.replica;

import io.sluice.server.http.Forwarded;
import io.sluice.server.http.Visitor;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Has each HTTP request answered by the replica that holds its session, whatever its protocol. */
public final class Router {
    private static final String PATH = "/forward";
    private static final long CHECK_MILLIS = 500;

    /** These describe one hop, and not the reply. */
    private static final Set<String> HOP_HEADERS = Set.of("connection", "content-length", "transfer-encoding");

    /** A request that has been read, and the session that it is for. */
    @SuppressWarnings("ArrayRecordComponent") // They are never compared, and a body is too large to copy.
    public record Routed(String sessionId, boolean opens, Request request, byte[] body) {}

    /** The owner may have got the request, and may have carried it out. */
    public static final class LostReply extends Exception {
        private static final long serialVersionUID = 1;

        private LostReply(Peer owner, Throwable cause) {
            super("The replica " + owner.name() + ", which has this connection, stopped answering", cause);
        }
    }

    private final Replicas replicas;
    private final Owners owners;

    public Router(Replicas replicas, Predicate<String> isOpenHere) {
        this.replicas = replicas;
        this.owners = new Owners(replicas, isOpenHere);
    }

    /** The requests that others pass on go to this handler, which calls {@link #route} for them as for any other. */
    public void deliverTo(Request.Handler frontEnd) {
        replicas.link.serve(
                PATH, (request, response, callback) -> frontEnd.handle(new Forwarded(request), response, callback));
    }

    /**
     * Sends the owner's reply, or else runs {@code here}. If this replica does not have the session either, no replica has
     * acted on the request.
     */
    public void route(Routed routed, Response response, Callback callback, Runnable here) throws LostReply {
        String id = routed.sessionId();
        boolean forwarded = Forwarded.is(routed.request());
        if (routed.opens()) {
            try {
                Optional<Peer> elsewhere = owners.claim(id, forwarded);
                if (elsewhere.isEmpty() || !forward(elsewhere.get(), routed, response, callback)) {
                    here.run();
                }
            } finally {
                owners.release(id);
            }
        } else if (owners.isHere(id)) {
            here.run();
        } else if (forwarded) {
            response.setStatus(HttpStatus.MISDIRECTED_REQUEST_421);
            callback.succeeded();
        } else if (!forwardToOwner(routed, response, callback)) {
            here.run();
        }
    }

    /** The second time is for an id that was opened again on another replica. */
    private boolean forwardToOwner(Routed routed, Response response, Callback callback) throws LostReply {
        for (int attempt = 0; attempt < 2; attempt++) {
            Optional<Peer> owner = owners.find(routed.sessionId());
            if (owner.isEmpty()) {
                return false;
            }
            if (forward(owner.get(), routed, response, callback)) {
                return true;
            }
            owners.forget(routed.sessionId());
        }
        return false;
    }

    /** False only if the peer has surely done nothing. */
    private boolean forward(Peer peer, Routed routed, Response response, Callback callback) throws LostReply {
        HttpRequest.Builder request = HttpRequest.newBuilder(peer.address.resolve(PATH))
                .POST(HttpRequest.BodyPublishers.ofByteArray(routed.body()));
        Forwarded.describe(routed.request(), request::header);
        HttpResponse<byte[]> reply;
        try {
            reply = await(replicas.link.send(request.build()), peer, routed.request());
        } catch (ExecutionException failure) {
            peer.failed(failure);
            if (failure.getCause() instanceof ConnectException
                    || failure.getCause() instanceof HttpConnectTimeoutException) {
                return false;
            }
            throw new LostReply(peer, failure);
        }
        if (reply.statusCode() == HttpStatus.MISDIRECTED_REQUEST_421) {
            return false;
        }
        response.setStatus(reply.statusCode());
        reply.headers().map().forEach((name, values) -> {
            if (!HOP_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> response.getHeaders().add(name, value));
            }
        });
        response.write(true, ByteBuffer.wrap(reply.body()), callback);
        return true;
    }

    /** A request can wait for rows without limit, so the peer's greetings tell whether it is still there. */
    private static <T> T await(CompletableFuture<T> reply, Peer peer, Request client)
            throws ExecutionException, LostReply {
        while (true) {
            try {
                return reply.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException waiting) {
                if (peer.isSilentFor(Peer.PATIENCE) || Visitor.hasLeft(client)) {
                    reply.cancel(true);
                    throw new LostReply(peer, waiting);
                }
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
                reply.cancel(true);
                throw new LostReply(peer, stopping);
            }
        }
    }
}
