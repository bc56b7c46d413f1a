package io.sluice.server.api;

import static java.util.Objects.requireNonNullElse;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.login.Login;
import io.sluice.auth.login.Logins;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import io.sluice.server.http.RequestBody;
import io.sluice.server.http.Visitor;
import io.sluice.server.replica.Replicas;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.Failures;
import io.sluice.server.session.Sessions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Serves {@code /api/}. Each request has a session of its own, so any replica can answer it. */
public final class ApiHandler extends Handler.Abstract {
    private static final String PREFIX = "/api/";

    record Visit(
            String user,
            boolean signedIn,
            List<String> schemas,
            @Nullable String schema,
            @Nullable Integer postgresPort) {}

    record Password(@Nullable String user, @Nullable String password) {}

    private record Call(Request request, Caller caller, Input input, Reply reply) {}

    private interface Action {
        void answer(Call call) throws IOException;
    }

    private interface Work {
        void run(ClientSession session) throws IOException;
    }

    private record Route(HttpMethod method, List<String> options, Action action) {}

    private final Sessions sessions;
    private final Caller.Gate gate;
    private volatile @Nullable Integer postgresPort;

    private final Map<String, Route> routes = Map.of(
            "query", new Route(HttpMethod.POST, List.of("format", "limit", "schema"), this::query),
            "visit", new Route(HttpMethod.GET, List.of(), this::visit),
            "tables", new Route(HttpMethod.GET, List.of("schema"), this::tables),
            "table", new Route(HttpMethod.GET, List.of("schema", "name"), this::table),
            "words",
                    new Route(
                            HttpMethod.GET,
                            List.of(),
                            call -> browse(call, session -> Browsing.words(session.catalog()))),
            "sign-in", new Route(HttpMethod.POST, List.of(), ApiHandler::signIn),
            "sign-out", new Route(HttpMethod.POST, List.of(), ApiHandler::signOut));

    /** @param hasTls whether browsers come over TLS, the gateway's own or a proxy's */
    public ApiHandler(Sessions sessions, @Nullable Logins logins, @Nullable Replicas replicas, boolean hasTls) {
        this.sessions = sessions;
        gate = new Caller.Gate(logins, new SignIns(replicas), hasTls);
    }

    public void advertisePostgresPort(int port) {
        postgresPort = port;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        String path = Request.getPathInContext(request);
        if (!path.startsWith(PREFIX)) {
            return false;
        }
        try {
            Reply reply = new Reply(response);
            answer(routes.get(path.substring(PREFIX.length())), request, response, reply);
            reply.sendRest();
            callback.succeeded();
        } catch (IOException broken) {
            // Jetty closes the socket, and logs nothing for this kind.
            callback.failed(new EofException(broken));
        }
        return true;
    }

    private void answer(@Nullable Route route, Request request, Response response, Reply reply) throws IOException {
        if (route == null) {
            reply.refuse(
                    HttpStatus.NOT_FOUND_404, Input.invalid("The API's paths are " + new TreeSet<>(routes.keySet())));
            return;
        }
        if (!route.method().is(request.getMethod())) {
            response.getHeaders().put(HttpHeader.ALLOW, route.method().asString());
            reply.refuse(HttpStatus.METHOD_NOT_ALLOWED_405, Input.invalid("This path takes " + route.method()));
            return;
        }
        Caller caller = new Caller(gate, request, response);
        try {
            caller.requireOwnSite();
            route.action().answer(new Call(request, caller, new Input(request, route.options()), reply));
        } catch (RuntimeException | Error failure) {
            SluiceException told = failure instanceof Visitor.Unknown
                    ? new SluiceException(ErrorCode.LOGIN_REFUSED, "This gateway needs a login")
                    : Failures.forUser(failure);
            if (told.code() == ErrorCode.LOGIN_REFUSED) {
                caller.challenge();
            }
            reply.refuse(Reply.statusOf(told), told);
        }
    }

    private void query(Call call) throws IOException {
        inSession(
                call.caller().loginForStatement(),
                session -> new QueryRun(call.request(), session, call.reply()).run(call.input()));
    }

    private void visit(Call call) throws IOException {
        browse(
                call,
                session -> new Visit(
                        session.principal().name(),
                        call.caller().isSignedIn(),
                        session.catalog().schemas(),
                        session.defaultSchema(),
                        postgresPort));
    }

    private void tables(Call call) throws IOException {
        browse(call, session -> Browsing.tables(session.catalog(), call.input().required("schema")));
    }

    private void table(Call call) throws IOException {
        Input input = call.input();
        browse(call, session -> Browsing.table(session.catalog(), input.required("schema"), input.required("name")));
    }

    /** It takes only JSON, which another site's form cannot send. */
    private static void signIn(Call call) throws IOException {
        if (!call.input().isJson()) {
            throw Input.invalid("Send the user and the password as application/json");
        }
        try (RequestBody body = call.input().readBody()) {
            Password given = Input.json(body, Password.class);
            call.caller().signIn(requireNonNullElse(given.user(), ""), requireNonNullElse(given.password(), ""));
        }
        call.reply().writeLine(Map.of());
    }

    private static void signOut(Call call) throws IOException {
        call.caller().signOut();
        call.reply().writeLine(Map.of());
    }

    private void browse(Call call, Function<Session, Object> look) throws IOException {
        inSession(call.caller().login(), session -> call.reply().writeLine(look.apply(session.engine())));
    }

    private void inSession(Login login, Work work) throws IOException {
        Principal user = login.principal();
        String id = Sessions.API_PREFIX + UUID.randomUUID();
        ClientSession session = sessions.open(user, id).usedBy(login);
        try {
            work.run(session);
        } finally {
            sessions.close(user, id);
        }
    }
}
