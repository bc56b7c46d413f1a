package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.auth.tls.TlsSettings;
import io.sluice.server.session.Limits;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The {@code server} section.
 *
 * @param port 0 for any free port
 * @param postgresPort a number or {@code off}, or null for the default
 * @param proxyProvides what the operator says that a proxy in front of the gateway does
 * @param dataDir null for {@code data} in the working directory
 * @param shutdownGrace how long open results and running writes may go on after SIGTERM
 */
public record ServerSettings(
        String host,
        Integer port,
        @Nullable String postgresPort,
        Duration sessionTimeout,
        Duration cursorTimeout,
        @Nullable TlsSettings tls,
        List<Protection> proxyProvides,
        @Nullable Path dataDir,
        Duration shutdownGrace) {
    public static final int DEFAULT_PORT = 8765;
    public static final int DEFAULT_POSTGRES_PORT = 5439;
    public static final ServerSettings DEFAULT = new ServerSettings(null, null, null, null);

    /** What a gateway needs beyond loopback. */
    public enum Protection {
        TLS,
        AUTHENTICATION
    }

    public ServerSettings(
            @Nullable String host,
            @Nullable Integer port,
            @Nullable String postgresPort,
            @Nullable Duration sessionTimeout,
            @Nullable Duration cursorTimeout,
            @Nullable TlsSettings tls,
            @Nullable List<Protection> proxyProvides,
            @Nullable Path dataDir,
            @Nullable Duration shutdownGrace) {
        this.dataDir = dataDir;
        this.shutdownGrace = requireNonNullElse(shutdownGrace, Duration.ofSeconds(30));
        this.host = requireNonNullElse(host, "127.0.0.1");
        this.port = requireNonNullElse(port, DEFAULT_PORT);
        this.sessionTimeout = requireNonNullElse(sessionTimeout, Limits.DEFAULT.sessionTimeout());
        this.cursorTimeout = requireNonNullElse(cursorTimeout, Limits.DEFAULT.cursorTimeout());
        this.postgresPort = postgresPort;
        this.tls = tls;
        this.proxyProvides = requireNonNullElse(proxyProvides, List.of());
        checkArgument(this.port >= 0 && this.port <= 65_535, "port must be from 0 to 65535");
        checkArgument(
                postgresPort == null
                        || postgresPort.equals("off")
                        || (postgresPort.matches("[0-9]{1,5}") && Integer.parseInt(postgresPort) <= 65_535),
                "postgres-port must be from 0 to 65535, or off");
        checkArgument(!this.sessionTimeout.isZero(), "session-timeout must be more than 0");
        checkArgument(!this.cursorTimeout.isZero(), "cursor-timeout must be more than 0");
    }

    public ServerSettings(
            @Nullable String host,
            @Nullable Integer port,
            @Nullable Duration sessionTimeout,
            @Nullable Duration cursorTimeout) {
        this(host, port, null, sessionTimeout, cursorTimeout, null, null, null, null);
    }

    public ServerSettings withPort(int newPort) {
        return new ServerSettings(
                host, newPort, postgresPort, sessionTimeout, cursorTimeout, tls, proxyProvides, dataDir, shutdownGrace);
    }

    public ServerSettings withPostgresPort(String newPort) {
        return new ServerSettings(
                host, port, newPort, sessionTimeout, cursorTimeout, tls, proxyProvides, dataDir, shutdownGrace);
    }

    ServerSettings withDataDir(Path directory) {
        return new ServerSettings(
                host, port, postgresPort, sessionTimeout, cursorTimeout, tls, proxyProvides, directory, shutdownGrace);
    }

    /** None if it is off. Whoever asks for any free HTTP port has no use for a fixed second one. */
    public OptionalInt postgresPortToUse() {
        if (postgresPort == null) {
            return OptionalInt.of(port == 0 ? 0 : DEFAULT_POSTGRES_PORT);
        }
        return postgresPort.equals("off") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(postgresPort));
    }

    /** Whether clients reach it over TLS, its own or a proxy's. */
    public boolean hasTls() {
        return tls != null || proxyProvides.contains(Protection.TLS);
    }

    /** Where to listen. Throws if others could reach that address without a login, or read what is sent to it. */
    public InetAddress safeAddress(boolean needsLogin) {
        InetAddress address;
        try {
            address = InetAddress.getByName(host);
        } catch (UnknownHostException unknown) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION, "server.host names no known host: " + host, unknown);
        }
        List<String> missing = new ArrayList<>();
        if (!needsLogin && !proxyProvides.contains(Protection.AUTHENTICATION)) {
            missing.add("Add an auth section, such as auth: {password-file: users.txt}, or, if a proxy in front of the"
                    + " gateway checks who users are, add authentication to the list server.proxy-provides.");
        }
        if (!hasTls()) {
            missing.add("Add server.tls, such as tls: {certificate: cert.pem, key: key.pem}, or, if a proxy in front of"
                    + " the gateway encrypts, add tls to the list server.proxy-provides.");
        }
        if (!address.isLoopbackAddress() && !missing.isEmpty()) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "server.host is " + host + ", and without authentication and TLS Sluice listens on loopback only. "
                            + String.join(" ", missing));
        }
        return address;
    }
}
