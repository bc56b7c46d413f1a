package io.sluice.server;

import com.google.common.base.Ticker;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sluice.api.Traces;
import io.sluice.auth.login.Logins;
import io.sluice.auth.tls.ServerTls;
import io.sluice.engine.Principal;
import io.sluice.engine.Session;
import io.sluice.server.api.ApiHandler;
import io.sluice.server.avatica.AvaticaHandler;
import io.sluice.server.config.ServerSettings;
import io.sluice.server.console.PageHandler;
import io.sluice.server.http.HttpEndpoint;
import io.sluice.server.http.Traffic;
import io.sluice.server.postgres.PostgresEndpoint;
import io.sluice.server.replica.Replicas;
import io.sluice.server.replica.Router;
import io.sluice.server.replica.SharedActivity;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.Limits;
import io.sluice.server.session.Sessions;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The session core, and the listening front ends that share it. */
public final class FrontEnds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FrontEnds.class);

    private final Sessions sessions;
    private final HttpEndpoint http;
    private final ApiHandler api;
    private final Traffic traffic;
    private final @Nullable Replicas replicas;
    private final Optional<PostgresEndpoint> postgres;

    /** A thread for each task, so that a slow directory holds up no other. */
    private final ScheduledExecutorService upkeep = Executors.newScheduledThreadPool(
            6,
            new ThreadFactoryBuilder()
                    .setNameFormat("sluice-upkeep-%d")
                    .setDaemon(true)
                    .build());

    /** With no login and no TLS. */
    public FrontEnds(ServerSettings settings, Function<Principal, Session> engine) {
        this(settings, engine, null, null, null, Limits.DEFAULT, clients -> new Handler.Sequence());
    }

    FrontEnds(
            ServerSettings settings,
            Function<Principal, Session> engine,
            @Nullable Logins logins,
            @Nullable ServerTls tls,
            @Nullable Replicas replicas,
            Limits ofUsers,
            Function<Supplier<Sessions.Count>, Handler> metrics) {
        Limits limits = ofUsers.withTimeouts(settings.sessionTimeout(), settings.cursorTimeout());
        sessions = new Sessions(engine, limits, Ticker.systemTicker());
        this.replicas = replicas;
        Router router = replicas == null ? null : new Router(replicas, sessions::has);
        api = new ApiHandler(sessions, logins, replicas, settings.hasTls());
        traffic = new Traffic(new Handler.Sequence(new AvaticaHandler(sessions, logins, router), api));
        if (replicas != null && router != null) {
            // Before the first client, whose next request can reach any of the others.
            router.deliverTo(traffic);
            replicas.start();
        }
        http = HttpEndpoint.start(
                settings,
                tls,
                logins != null,
                limits.cursors(),
                traffic,
                new Handler.Sequence(metrics.apply(sessions::count), new PageHandler()));
        try {
            postgres = PostgresEndpoint.start(settings, sessions, logins, tls, Ticker.systemTicker());
        } catch (RuntimeException failure) {
            http.close();
            throw failure;
        }
        if (replicas != null) {
            postgres.ifPresent(endpoint -> endpoint.shareCancels(new SharedActivity(replicas)));
        }
        postgresAddress().ifPresent(address -> api.advertisePostgresPort(address.getPort()));
        postgres.ifPresent(endpoint -> repeat("drop a PostgreSQL connection", endpoint::expire));
        repeat("close an abandoned session or cursor", sessions::expire);
        if (logins != null) {
            repeat("reload the users", logins::poll);
            repeat("end the sessions of removed users", () -> sessions.closeIf(ClientSession::hasLostItsLogin));
        }
        if (tls != null) {
            repeat("reload the certificate", tls::poll);
        }
    }

    Sessions sessions() {
        return sessions;
    }

    public URI httpAddress() {
        return http.address();
    }

    public Optional<URI> postgresAddress() {
        return postgres.map(PostgresEndpoint::address);
    }

    public String jdbcUrl() {
        return "jdbc:sluice://" + httpAddress().getAuthority()
                + (httpAddress().getScheme().equals("https") ? "?ssl=true" : "");
    }

    /** Runs a task twice a second, until the front ends close. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its failures, and ends with the executor.
    void repeat(String purpose, Runnable task) {
        upkeep.scheduleWithFixedDelay(() -> attempt(purpose, task), 500, 500, TimeUnit.MILLISECONDS);
    }

    private static void attempt(String purpose, Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error failure) {
            // A task that throws is never run again.
            LOG.error("Could not {}", purpose, Traces.forLog(failure));
        }
    }

    void drain(Duration grace) throws InterruptedException {
        new Drain(sessions, traffic, postgres, replicas).run(grace);
    }

    /** Closes the sessions first, so that waiting clients get an error and not a dropped socket. */
    @Override
    public void close() {
        upkeep.shutdownNow();
        sessions.close();
        postgres.ifPresent(PostgresEndpoint::close);
        http.close();
        if (replicas != null) {
            replicas.close();
        }
    }
}
