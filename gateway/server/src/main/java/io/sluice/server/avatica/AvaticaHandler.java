package io.sluice.server.avatica;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Logins;
import io.sluice.jdbc.Extensions;
import io.sluice.server.http.DecodingRoom;
import io.sluice.server.http.HttpEndpoint;
import io.sluice.server.http.RequestBody;
import io.sluice.server.http.Visitor;
import io.sluice.server.replica.Router;
import io.sluice.server.session.Failures;
import io.sluice.server.session.Sessions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.NoSuchConnectionException;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.Service;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Serves Avatica on a POST to any path outside {@code /api/}. Every failure is a 500 with an error message in the
 * request's serialization: drivers show nothing else to the user, and resend a request without end after a 503. That
 * goes for a bad login too. Only a request with no credentials gets a 401.
 */
public final class AvaticaHandler extends Handler.Abstract {
    private static final String BINARY = "application/octet-stream";

    private final Sessions sessions;
    private final @Nullable Logins logins;
    private final @Nullable Router router;

    /** @param router null for a gateway that stands alone */
    public AvaticaHandler(Sessions sessions, @Nullable Logins logins, @Nullable Router router) {
        this.router = router;
        this.logins = logins;
        this.sessions = sessions;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        String path = Request.getPathInContext(request);
        if (!HttpMethod.POST.is(request.getMethod()) || path.startsWith("/api/")) {
            return false;
        }
        try (RequestBody body = RequestBody.read(request)) {
            // A request that waits for rows is not an idle connection.
            request.addIdleTimeoutListener(timeout -> false);
            if (body.refusal() == null) {
                route(request, response, callback, body.isJson(), body.bytes());
            } else {
                reply(request, response, callback, body.isJson(), body.bytes(), body.refusal());
            }
        }
        return true;
    }

    private void route(Request request, Response response, Callback callback, boolean json, byte[] body) {
        Runnable here = () -> reply(request, response, callback, json, body, null);
        Envelope envelope = router == null ? null : Envelope.of(body, json);
        if (router == null || envelope == null || !Sessions.isValidId(envelope.connectionId())) {
            here.run();
            return;
        }
        try {
            router.route(
                    new Router.Routed(envelope.connectionId(), envelope.opens(), request, body),
                    response,
                    callback,
                    here);
        } catch (Router.LostReply lost) {
            if (isOwnDriver(request)) {
                // It sends the request again, and remembers that it may have run.
                HttpEndpoint.sendText(
                        response, HttpStatus.BAD_GATEWAY_502, String.valueOf(lost.getMessage()), callback);
            } else {
                reply(request, response, callback, json, body, forStockDriver(lost, envelope));
            }
        }
    }

    private static boolean isOwnDriver(Request request) {
        return Extensions.CONTENT_TYPE.equals(request.getHeaders().get(HttpHeader.CONTENT_TYPE));
    }

    /** Never a lost connection, which a stock driver takes to mean that nothing ran. */
    private static SluiceException forStockDriver(Router.LostReply lost, Envelope request) {
        return request.kind().equals("fetch")
                ? new SluiceException(ErrorCode.CURSOR_CLOSED, "The result is gone. " + lost.getMessage())
                : new SluiceException(
                        ErrorCode.OUTCOME_UNKNOWN, lost.getMessage() + ". The request may or may not have run.");
    }

    /** Answers the request on this replica, or with the refusal if there is one. */
    private void reply(
            Request request,
            Response response,
            Callback callback,
            boolean json,
            byte[] body,
            @Nullable SluiceException refusal) {
        Serialization serialization = json ? JsonSerialization.INSTANCE : ProtobufSerialization.INSTANCE;
        List<ByteBuffer> reply;
        List<Runnable> afterReply = new ArrayList<>();
        Visitor visitor = new Visitor(logins, request, response);
        try {
            if (refusal != null) {
                throw refusal;
            }
            reply = answer(request, new Connections(sessions, visitor), body, serialization, afterReply::add);
        } catch (Visitor.Unknown nobody) {
            visitor.challenge(callback);
            return;
        } catch (RuntimeException | Error failure) {
            response.setStatus(HttpStatus.INTERNAL_SERVER_ERROR_500);
            reply = serialization.encode(error(
                    Failures.forUser(failure), ClientKind.of(request.getHeaders(), serialization) == ClientKind.JAVA));
        }
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, json ? "application/json;charset=utf-8" : BINARY);
        // One write wakes the client once, and work on the next frame must not take the processor from that write.
        ByteBuffer whole = ByteBuffer.allocate(
                reply.stream().mapToInt(ByteBuffer::remaining).sum());
        reply.forEach(whole::put);
        Executor executor = request.getComponents().getExecutor();
        response.write(true, whole.flip(), callback);
        afterReply.forEach(executor::execute);
    }

    private List<ByteBuffer> answer(
            Request request, Connections connections, byte[] body, Serialization serialization, Executor afterReply) {
        try (DecodingRoom room = DecodingRoom.enter(body.length)) {
            boolean ownDriver = isOwnDriver(request);
            if (ownDriver || serialization instanceof ProtobufSerialization) {
                ProtobufLimits.check(body);
            }
            if (ownDriver) {
                return new DriverExchange(connections, afterReply, Common.WireMessage.parseFrom(body)).answer();
            }
            Exchange.Caller caller = new Exchange.Caller(
                    serialization,
                    ClientKind.of(request.getHeaders(), serialization),
                    Request.getPathInContext(request),
                    body);
            return serialization.dispatch(body, new Exchange(connections, afterReply, caller));
        } catch (IOException malformed) {
            throw unreadable(malformed);
        }
    }

    static SluiceException unreadable(IOException malformed) {
        return new SluiceException(ErrorCode.PROTOCOL_VIOLATION, "Cannot read the request: " + malformed.getMessage());
    }

    private static Service.ErrorResponse error(SluiceException failure, boolean javaDriver) {
        // Java knows a lost connection by the code, and Go by the class name among the stack traces.
        boolean lost = failure.code() == ErrorCode.NO_SUCH_SESSION;
        // When a prepare fails, the Java driver drops the message and keeps only this list. It must never be absent.
        List<String> traces = javaDriver
                ? List.of(failure.messageWithQueryId())
                : lost ? List.of(NoSuchConnectionException.class.getName()) : List.of();
        return new Service.ErrorResponse(
                traces,
                failure.messageWithQueryId(),
                lost ? Service.ErrorResponse.MISSING_CONNECTION_ERROR_CODE : Service.ErrorResponse.UNKNOWN_ERROR_CODE,
                failure.code().sqlState(),
                AvaticaSeverity.ERROR,
                null);
    }
}
