package io.sluice.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.common.collect.Maps;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.auth.AuthSettings;
import io.sluice.auth.Watched;
import io.sluice.auth.audit.AuditLog;
import io.sluice.auth.login.LoginListener;
import io.sluice.auth.login.Logins;
import io.sluice.auth.roles.GrantCheck;
import io.sluice.auth.roles.Role;
import io.sluice.auth.roles.Roles;
import io.sluice.auth.tls.ServerTls;
import io.sluice.engine.AccessPolicy;
import io.sluice.engine.ActivityListener;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Principal;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import io.sluice.server.monitor.Monitor;
import io.sluice.server.replica.Replicas;
import io.sluice.server.replica.SharedActivity;
import io.sluice.server.session.Limits;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. Starting it calls no source, so it comes up while they are down. */
public final class Gateway implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

    private final Engine engine;
    private final FrontEnds frontEnds;
    private final Duration shutdownGrace;
    private final @Nullable Roles roles;
    private final @Nullable AuditLog audit;
    private final AtomicReference<@Nullable Map<String, Role>> uncheckedRoles = new AtomicReference<>();

    private Gateway(
            Duration shutdownGrace,
            Engine engine,
            FrontEnds frontEnds,
            @Nullable Roles roles,
            @Nullable AuditLog audit) {
        this.shutdownGrace = shutdownGrace;
        this.audit = audit;
        this.roles = roles;
        this.engine = engine;
        this.frontEnds = frontEnds;
    }

    /** The engine alone, with no port. */
    public static Engine engine(Configuration configuration) {
        return engine(configuration, AccessPolicy.ALLOW_ALL);
    }

    public static Engine engine(Configuration configuration, AccessPolicy policy) {
        return engine(configuration, policy, ActivityListener.NONE);
    }

    private static Engine engine(Configuration configuration, AccessPolicy policy, ActivityListener listener) {
        Map<String, Source> sources = new LinkedHashMap<>();
        configuration.schemas().forEach((name, schema) -> sources.put(name, schema.create(name)));
        return new Engine(
                sources,
                Maps.transformValues(configuration.schemas(), SchemaSettings::views),
                configuration
                        .engine()
                        .applyTo(EngineOptions.defaults(configuration.defaultSchema()))
                        .with(policy),
                listener,
                configuration.definitionStorage(sources));
    }

    public static Gateway start(Configuration configuration) {
        AuthSettings auth = configuration.auth();
        AuditLog audit = auth == null ? null : AuditLog.open(auth.audit());
        try {
            return start(configuration, audit);
        } catch (RuntimeException failure) {
            if (audit != null) {
                audit.close();
            }
            throw failure;
        }
    }

    private static Gateway start(Configuration configuration, @Nullable AuditLog audit) {
        AuthSettings auth = configuration.auth();
        Roles roles = auth == null ? null : new Roles(auth.roles());
        Monitor monitor = new Monitor(configuration.logs(), configuration.metrics());
        Logins logins = auth == null
                ? null
                : new Logins(
                        auth, monitor.counting(requireNonNullElse(audit, LoginListener.NONE)), Ticker.systemTicker());
        AccessPolicy policy = requireNonNullElse(roles, AccessPolicy.ALLOW_ALL);
        ActivityListener listener = requireNonNullElse(audit, ActivityListener.NONE);
        ServerTls tls = configuration.readTls();
        Engine engine = engine(configuration, policy, listener);
        Replicas replicas = null;
        try {
            if (configuration.replicas() != null) {
                replicas = new Replicas(
                        configuration.replicas(), configuration.server().safeAddress(logins != null));
                new SharedActivity(replicas).share(engine);
                if (configuration.definitions() == null) {
                    LOG.warn(
                            "The configuration has replicas and no definitions section, so CREATE and DROP are refused, and definitions in the data directory are not read.");
                }
            }
            return new Gateway(
                    configuration.server().shutdownGrace(),
                    engine,
                    new FrontEnds(
                            configuration.server(),
                            engine::openSession,
                            logins,
                            tls,
                            replicas,
                            Limits.DEFAULT.under(policy, listener),
                            monitor.watch(engine.meters(), logins, policy)),
                    roles,
                    audit);
        } catch (RuntimeException failure) {
            if (replicas != null) {
                replicas.close();
            }
            engine.close();
            throw failure;
        }
    }

    /** Starts from a file, and takes up each change of the roles in it. */
    public static Gateway start(Path file, Supplier<Configuration> reader) {
        Watched<Configuration> configuration = new Watched<>(List.of(file), reader);
        Gateway gateway = start(configuration.get());
        AuthSettings auth = configuration.get().auth();
        if (auth != null) {
            gateway.uncheckedRoles.set(auth.roles());
            gateway.frontEnds.repeat("check the grants", gateway::warnOfGrants);
            gateway.frontEnds.repeat("reload the roles", () -> {
                if (configuration.poll()) {
                    gateway.reload(configuration.get().auth());
                }
            });
        }
        return gateway;
    }

    /** Puts the roles of a changed configuration in force, and ends the sessions of users who have lost their last one. */
    public void reload(@Nullable AuthSettings changed) {
        Roles inForce = roles;
        if (inForce == null || changed == null) {
            LOG.warn("Adding or removing the auth section takes a restart. Nothing has changed.");
            return;
        }
        Set<Principal> hadRoles = new HashSet<>(frontEnds.sessions().owners());
        hadRoles.removeIf(user -> inForce.of(user).isEmpty());
        inForce.replace(changed.roles());
        uncheckedRoles.set(changed.roles());
        frontEnds
                .sessions()
                .closeIf(session -> hadRoles.contains(session.owner())
                        && inForce.of(session.owner()).isEmpty());
        LOG.info("The roles of the changed configuration are in force. Any other change in it takes a restart.");
    }

    /** In the background, since it calls the sources. */
    private void warnOfGrants() {
        Map<String, Role> changed = uncheckedRoles.getAndSet(null);
        try {
            if (changed != null) {
                new GrantCheck(changed, engine.wholeCatalog()).names().forEach(LOG::warn);
            }
        } catch (SluiceException failure) {
            LOG.warn("The grants could not be compared with the tables ({}). Run sluice check.", failure.code());
        }
    }

    public URI httpAddress() {
        return frontEnds.httpAddress();
    }

    /** As {@code postgresql://HOST:PORT/sluice}. None if that port is off, or was the default one and taken. */
    public Optional<URI> postgresAddress() {
        return frontEnds.postgresAddress();
    }

    public String jdbcUrl() {
        return frontEnds.jdbcUrl();
    }

    /** Stops being ready, and returns when clients have finished or moved, or after the grace. Call {@link #close} next. */
    public void drain() throws InterruptedException {
        frontEnds.drain(shutdownGrace);
    }

    @Override
    public void close() {
        try (audit;
                engine) {
            frontEnds.close();
        }
    }
}
