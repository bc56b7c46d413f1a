package io.sluice.server.monitor;

import com.google.common.base.Throwables;
import io.sluice.server.config.LogSettings;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * One entry of the log.
 *
 * @param fields each a number, a {@link Json} or text
 */
record LogLine(
        Instant time,
        Level level,
        String logger,
        String message,
        Map<String, Object> fields,
        @Nullable Throwable failure) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** What can end a line, steer a terminal or reorder what it shows. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t]]");

    String in(LogSettings.Format format) {
        return format == LogSettings.Format.JSON ? json() : text();
    }

    private String json() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("time", TIME.format(time));
        all.put("level", level.name());
        all.put("logger", logger);
        all.put("message", message);
        fields.forEach(all::putIfAbsent);
        if (failure != null) {
            all.put("stack_trace", Throwables.getStackTraceAsString(failure));
        }
        return new Json(all).toString();
    }

    /** Only an entry's first line starts at the margin. */
    private String text() {
        StringBuilder text = new StringBuilder(TIME.format(time) + " " + level + " "
                + escape(logger.substring(logger.lastIndexOf('.') + 1) + " - " + message));
        fields.forEach((key, value) -> text.append(' ').append(escape(key + "=" + value)));
        if (failure != null) {
            Throwables.getStackTraceAsString(failure)
                    .lines()
                    .forEach(line -> text.append("\n\t").append(escape(line)));
        }
        return text.toString();
    }

    private static String escape(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group().equals("\n")
                                ? "\\n"
                                : String.format(
                                        Locale.ROOT, "\\u%04X", found.group().codePointAt(0))));
    }
}
