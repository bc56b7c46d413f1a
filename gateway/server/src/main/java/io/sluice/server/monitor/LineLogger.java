package io.sluice.server.monitor;

import io.sluice.api.Traces;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.KeyValuePair;
import org.slf4j.event.Level;
import org.slf4j.event.LoggingEvent;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.spi.LoggingEventAware;

/** Writes {@link LogLine}s. A logger of slf4j-simple, which reads the system properties, says which levels are on. */
@SuppressWarnings("serial") // SLF4J resolves a logger by its name.
final class LineLogger extends LegacyAbstractLogger implements LoggingEventAware {
    private final Logger defaults;
    private final boolean isOwn;

    LineLogger(Logger defaults) {
        this.name = defaults.getName();
        this.defaults = defaults;
        this.isOwn = defaults.getName().startsWith("io.sluice.");
    }

    @Override
    public boolean isEnabledForLevel(Level level) {
        Level least = isOwn ? Logs.settings().level() : null;
        return least == null ? defaults.isEnabledForLevel(level) : level.toInt() >= least.toInt();
    }

    @Override
    public boolean isTraceEnabled() {
        return isEnabledForLevel(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return isEnabledForLevel(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return isEnabledForLevel(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return isEnabledForLevel(Level.WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return isEnabledForLevel(Level.ERROR);
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return LineLogger.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            @Nullable String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        write(level, MessageFormatter.basicArrayFormat(pattern, arguments), List.of(), failure);
    }

    @Override
    public void log(LoggingEvent event) {
        if (isEnabledForLevel(event.getLevel())) {
            write(
                    event.getLevel(),
                    MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()),
                    Objects.requireNonNullElse(event.getKeyValuePairs(), List.of()),
                    event.getThrowable());
        }
    }

    private void write(Level level, @Nullable String message, List<KeyValuePair> pairs, @Nullable Throwable failure) {
        Map<String, Object> fields = new LinkedHashMap<>();
        String query = Traces.query();
        if (query != null) {
            fields.put(StatementLog.QUERY_ID, query);
        }
        for (KeyValuePair pair : pairs) {
            fields.put(
                    pair.key,
                    pair.value instanceof Long || pair.value instanceof Json ? pair.value : String.valueOf(pair.value));
        }
        Logs.write(new LogLine(Instant.now(), level, getName(), String.valueOf(message), fields, failure));
    }
}
