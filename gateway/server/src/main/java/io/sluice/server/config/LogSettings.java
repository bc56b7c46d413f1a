package io.sluice.server.config;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * The {@code logs} section.
 *
 * @param level of Sluice's own lines, or null for warnings, errors and reloads
 */
public record LogSettings(Format format, @Nullable Level level, Duration slowQuery) {
    public static final LogSettings DEFAULT = new LogSettings(null, null, null);

    public enum Format {
        TEXT,
        JSON
    }

    public LogSettings(@Nullable Format format, @Nullable Level level, @Nullable Duration slowQuery) {
        this.format = requireNonNullElse(format, Format.TEXT);
        this.level = level;
        this.slowQuery = requireNonNullElse(slowQuery, Duration.ofSeconds(10));
    }
}
