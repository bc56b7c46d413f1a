package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.server.session.Limits;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code server} section.
 *
 * @param port 0 for any free port
 */
public record ServerSettings(String host, Integer port, Duration sessionTimeout, Duration cursorTimeout) {
    public static final int DEFAULT_PORT = 8765;
    public static final ServerSettings DEFAULT = new ServerSettings(null, null, null, null);

    public ServerSettings(
            @Nullable String host,
            @Nullable Integer port,
            @Nullable Duration sessionTimeout,
            @Nullable Duration cursorTimeout) {
        this.host = requireNonNullElse(host, "127.0.0.1");
        this.port = requireNonNullElse(port, DEFAULT_PORT);
        this.sessionTimeout = requireNonNullElse(sessionTimeout, Limits.DEFAULT.sessionTimeout());
        this.cursorTimeout = requireNonNullElse(cursorTimeout, Limits.DEFAULT.cursorTimeout());
        checkArgument(this.port >= 0 && this.port <= 65_535, "port must be from 0 to 65535");
        checkArgument(!this.sessionTimeout.isZero(), "session-timeout must be more than 0");
        checkArgument(!this.cursorTimeout.isZero(), "cursor-timeout must be more than 0");
    }

    public ServerSettings withPort(int newPort) {
        return new ServerSettings(host, newPort, sessionTimeout, cursorTimeout);
    }
}
