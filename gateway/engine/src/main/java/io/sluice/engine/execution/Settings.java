package io.sluice.engine.execution;

import com.google.common.base.Enums;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a session can change with SET. A query keeps the settings that it started with. */
public record Settings(
        boolean pushdown,
        Duration queryTimeout,
        boolean nullsBadRecords,
        ZoneId timeZone,
        boolean readsUncommitted,
        boolean cache,
        Engine engine) {
    /** Where queries run. */
    public enum Engine {
        AUTO,
        LOCAL,
        SPARK
    }

    private static final List<String> NAMES =
            List.of("cache", "engine", "isolation", "on_bad_record", "pushdown", "query_timeout", "time_zone");
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,6}) *(ms|s|m|min|h)");

    public static Settings defaults(Duration queryTimeout) {
        return new Settings(true, queryTimeout, false, ZoneOffset.UTC, false, true, Engine.AUTO);
    }

    /** With no value, takes the setting from the defaults. */
    public Settings with(String name, @Nullable String value, Settings defaults) {
        String setting = name.toLowerCase(Locale.ROOT);
        if (!NAMES.contains(setting)) {
            throw new SluiceException(
                    ErrorCode.UNKNOWN_OBJECT, "There is no setting '" + name + "'. The settings are " + NAMES);
        }
        Settings source = value == null ? defaults : reading(setting, value);
        return new Settings(
                (setting.equals("pushdown") ? source : this).pushdown,
                (setting.equals("query_timeout") ? source : this).queryTimeout,
                (setting.equals("on_bad_record") ? source : this).nullsBadRecords,
                (setting.equals("time_zone") ? source : this).timeZone,
                (setting.equals("isolation") ? source : this).readsUncommitted,
                (setting.equals("cache") ? source : this).cache,
                (setting.equals("engine") ? source : this).engine);
    }

    /** Each setting by its name, as SET takes it. */
    public Map<String, String> shown() {
        long millis = queryTimeout.toMillis();
        return Map.of(
                "cache", cache ? "on" : "off",
                "engine", engine.name().toLowerCase(Locale.ROOT),
                "isolation", readsUncommitted ? "read_uncommitted" : "read_committed",
                "on_bad_record", nullsBadRecords ? "null" : "error",
                "pushdown", pushdown ? "on" : "off",
                "query_timeout", millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms",
                "time_zone", timeZone.equals(ZoneOffset.UTC) ? "UTC" : timeZone.getId());
    }

    private Settings reading(String setting, String value) {
        return new Settings(
                setting.equals("pushdown") && choice(setting, value, "on", "off"),
                setting.equals("query_timeout") ? duration(value) : queryTimeout,
                setting.equals("on_bad_record") && choice(setting, value, "null", "error"),
                setting.equals("time_zone") ? zone(value) : timeZone,
                setting.equals("isolation") && choice(setting, value, "read_uncommitted", "read_committed"),
                setting.equals("cache") && choice(setting, value, "on", "off"),
                setting.equals("engine") ? engine(value) : engine);
    }

    private static Engine engine(String value) {
        return Enums.getIfPresent(Engine.class, value.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> invalid("engine is 'auto', 'local' or 'spark'", value));
    }

    private static boolean choice(String setting, String value, String yes, String no) {
        String word =
                switch (value.toLowerCase(Locale.ROOT)) {
                    case "true" -> "on";
                    case "false" -> "off";
                    default -> value.toLowerCase(Locale.ROOT);
                };
        if (!word.equals(yes) && !word.equals(no)) {
            throw invalid(setting + " is '" + yes + "' or '" + no + "'", value);
        }
        return word.equals(yes);
    }

    private static Duration duration(String value) {
        Matcher parts = DURATION.matcher(value.strip());
        long count = parts.matches() ? Long.parseLong(parts.group(1)) : 0;
        if (count == 0) {
            throw invalid("query_timeout is a time above zero, such as '500ms', '30s', '5m' or '2h'", value);
        }
        return switch (parts.group(2)) {
            case "ms" -> Duration.ofMillis(count);
            case "s" -> Duration.ofSeconds(count);
            case "h" -> Duration.ofHours(count);
            default -> Duration.ofMinutes(count);
        };
    }

    private static ZoneId zone(String value) {
        try {
            return ZoneId.of(value);
        } catch (DateTimeException e) {
            throw invalid("A time zone is a name such as 'Europe/Paris' or an offset such as '+08:00'", value);
        }
    }

    private static SluiceException invalid(String rule, String value) {
        return new SluiceException(ErrorCode.INVALID_ARGUMENT, rule + ", not '" + value + "'");
    }
}
