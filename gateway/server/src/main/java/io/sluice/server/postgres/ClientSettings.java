package io.sluice.server.postgres;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.PostgresSettings;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.Session;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What SET changes and SHOW gives: PostgreSQL's settings, some of which stand for the engine's, and the engine's own. */
final class ClientSettings {
    static final String ONLY_READ_COMMITTED =
            "The only isolation level is READ COMMITTED: each query sees the data of its own moment";

    static final String READ_ONLY = "transaction_read_only";
    static final String DEFAULT_READ_ONLY = "default_transaction_read_only";

    private static final List<String> REPORTED = List.of(
            "application_name",
            "client_encoding",
            "DateStyle",
            "default_transaction_read_only",
            "in_hot_standby",
            "integer_datetimes",
            "IntervalStyle",
            "is_superuser",
            "server_encoding",
            "server_version",
            "session_authorization",
            "standard_conforming_strings",
            "TimeZone");

    /** What clients put on a search path without knowing the server. */
    private static final Set<String> USUAL_SCHEMAS = Set.of("", "$user", "public", "pg_catalog", "pg_temp");

    private record Values(
            Map<String, String> chosen, @Nullable String schema) {}

    /** @param lasting what is left when SET LOCAL ends, if there was one */
    record Snapshot(Values now, @Nullable Values lasting) {}

    private final Session engine;
    private final Map<String, String> reported = new HashMap<>();
    private Values initial;
    private @Nullable Values lasting;
    private @Nullable Values lastReported;

    ClientSettings(Session engine) {
        this.engine = engine;
        engine.followPostgres();
        this.initial = values();
    }

    /** Takes the settings of the first message, to which RESET then returns. */
    void start(Map<String, String> startup) {
        startup.forEach((name, value) -> {
            switch (name) {
                // pgjdbc sends its machine's zone unasked, and answers would then differ from one machine to the next.
                case "user", "database", "TimeZone" -> {}
                case "options" -> options(value);
                case "replication" -> throw new Refusal(ErrorCode.NOT_SUPPORTED, "Sluice has no replication");
                default -> startWith(name, value);
            }
        });
        initial = values();
    }

    private void options(String text) {
        Matcher option = Pattern.compile("\\G\\s*+(?:-c\\s*+|--)([^=\\s]++)=((?:\\\\.|[^\\s\\\\])*+)\\s*+")
                .matcher(text);
        int end = 0;
        while (option.find()) {
            startWith(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"));
            end = option.end();
        }
        if (!text.substring(end).isBlank()) {
            throw new Refusal(ErrorCode.SYNTAX_ERROR, "Write each of the connection's options as -c name=value");
        }
    }

    private void startWith(String name, String value) {
        String setting = name.toLowerCase(Locale.ROOT);
        change(
                setting,
                setting.equals("search_path")
                        ? Splitter.on(',').trimResults(CharMatcher.anyOf(" \"")).splitToList(value)
                        : List.of(value));
    }

    void set(String name, List<String> values, boolean isLocal) {
        Values before = values();
        change(name, values);
        if (isLocal || name.equals(READ_ONLY)) {
            lasting = Objects.requireNonNullElse(lasting, before);
        } else if (lasting != null) {
            Values now = values();
            apply(lasting);
            change(name, values);
            lasting = values();
            apply(now);
        }
    }

    /** Until the transaction ends. The engine refuses writes while either setting is on. */
    void setReadOnly(boolean readOnly) {
        set(READ_ONLY, List.of(readOnly ? "on" : "off"), true);
        if (!readOnly) {
            set(DEFAULT_READ_ONLY, List.of("off"), true);
        }
    }

    private void change(String name, List<String> values) {
        if (name.equals("search_path")) {
            searchPath(values);
            return;
        }
        String value = values.isEmpty() ? null : String.join(", ", values);
        String own =
                switch (name) {
                    case "timezone" -> "time_zone";
                    case "statement_timeout" -> "query_timeout";
                    default -> name;
                };
        if (value == null || (name.equals("statement_timeout") && value.matches("0+ *[a-z]*"))) {
            engine.set(own, initial.chosen().get(own));
        } else if (PostgresSettings.has(own)) {
            engine.set(own, value);
        } else {
            setInEngine(own, name.equals("timezone") ? zone(value) : name.equals(own) ? value : timeout(value));
        }
    }

    /** As a statement, so that the audit log has what changes the answers. */
    private void setInEngine(String name, String value) {
        String sql = "SET \"" + name.replace("\"", "\"\"") + "\" = '" + value.replace("'", "''") + "'";
        engine.execute(sql, List.of(), OptionalLong.empty()).close();
    }

    private static String timeout(String value) {
        Long millis = Longs.tryParse(value.replaceFirst(" *ms$", ""));
        if (millis == null) {
            return value;
        }
        return millis < 1_000_000 ? millis + "ms" : Math.min(999_999, millis / 1000) + "s";
    }

    /** PostgreSQL takes a name in any case, a number as hours to the east, and UTC+8 as eight hours to the west. */
    private static String zone(String value) {
        Matcher west = Pattern.compile("(?i)(?:GMT|UTC)([+-])([0-9:]+)").matcher(value);
        if (west.matches()) {
            return (west.group(1).equals("+") ? "-" : "+") + west.group(2);
        }
        if (value.matches("[+-]?1?[0-9](\\.[0-9]{1,2})?") && Math.abs(Double.parseDouble(value)) <= 18) {
            return ZoneOffset.ofTotalSeconds((int) Math.round(Double.parseDouble(value) * 3600))
                    .getId();
        }
        return ZoneId.getAvailableZoneIds().stream()
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElse(value);
    }

    /** The engine looks in one schema, which is the first of these that it has. */
    private void searchPath(List<String> schemas) {
        SluiceException unknown = null;
        for (String schema : schemas) {
            try {
                if (!schema.equals("pg_catalog")) {
                    engine.useSchema(schema);
                    return;
                }
            } catch (SluiceException failure) {
                unknown = unknown != null || USUAL_SCHEMAS.contains(schema) ? unknown : failure;
            }
        }
        if (unknown != null) {
            throw unknown;
        }
        use(initial.schema());
    }

    private void use(@Nullable String schema) {
        if (schema != null
                && !schema.equals(engine.defaultSchema())
                && engine.catalog().schemas().contains(schema)) {
            engine.useSchema(schema);
        }
    }

    void resetAll() {
        restore(new Snapshot(initial, null));
    }

    void endLocal() {
        if (lasting != null) {
            restore(new Snapshot(lasting, null));
        }
    }

    Snapshot snapshot() {
        return new Snapshot(values(), lasting);
    }

    void restore(Snapshot snapshot) {
        apply(snapshot.now());
        lasting = snapshot.lasting();
    }

    private Values values() {
        return new Values(engine.settings(), engine.defaultSchema());
    }

    private void apply(Values values) {
        Sets.difference(engine.settings().keySet(), values.chosen().keySet()).forEach(name -> engine.set(name, null));
        values.chosen().forEach(engine::set);
        use(values.schema());
    }

    /** One setting, or with null all of them. */
    Rows show(@Nullable String name) {
        Map<String, String> all = engine.allSettings();
        if (name == null) {
            return new Rows(
                    List.of(column("name"), column("setting")),
                    all.entrySet().stream()
                            .map(entry -> List.of(entry.getKey(), entry.getValue()))
                            .toList());
        }
        return all.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .findFirst()
                .map(entry -> new Rows(List.of(column(entry.getKey())), List.of(List.of(entry.getValue()))))
                .orElseThrow(() -> new Refusal(
                        ErrorCode.UNKNOWN_OBJECT, "There is no setting '" + name + "'. SHOW ALL lists them."));
    }

    private static ResultColumn column(String name) {
        return new ResultColumn(name, DataType.VARCHAR, false);
    }

    /** Tells the client of each change in the settings that drivers follow. */
    void report(Outbox out) {
        Values now = values();
        if (now.equals(lastReported)) {
            return;
        }
        lastReported = now;
        Map<String, String> all = engine.allSettings();
        for (String name : REPORTED) {
            String value = all.get(name);
            if (value != null && !value.equals(reported.put(name, value))) {
                out.begin('S').string(name).string(value).end();
            }
        }
    }
}
