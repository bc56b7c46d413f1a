package io.sluice.server.config;

import com.google.common.base.CaseFormat;
import com.google.common.base.Defaults;
import com.google.common.primitives.Primitives;
import com.google.common.reflect.TypeToken;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.SourceFactory;
import io.sluice.api.type.DataType;
import io.sluice.auth.audit.AuditSettings;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/**
 * Binds YAML to records, by the rules that {@link SourceFactory} states. A data-binding library would repeat bad values
 * in its errors, and would lose the line of a key once a schema's {@code type} has chosen the record.
 */
final class Binder {
    private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][A-Za-z0-9_]*)}");
    private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private final Path directory;
    private final Map<String, String> environment;

    /** The name of each variable that was read, by its value. */
    private final Map<String, String> variables = new HashMap<>();

    private boolean hasUsers;

    /** A statement's options come from a user, so they read no variable and name no file or address. */
    private boolean isOfStatement;

    private boolean isLiteral;

    Binder(Path directory, Map<String, String> environment) {
        this.directory = directory;
        this.environment = environment;
    }

    static <T> T ofStatement(String origin, Map<String, Object> entry, Class<T> type) {
        Binder binder = new Binder(Path.of(""), Map.of());
        binder.isOfStatement = true;
        try {
            return binder.bind(Entry.of(origin, entry), type);
        } catch (SluiceException refusal) {
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, String.valueOf(refusal.getMessage()), refusal);
        }
    }

    /** For an entry that a gateway has written, whose variables it has already replaced. */
    static <T> T ofGateway(Map<String, Object> entry, Class<T> type) {
        Binder binder = new Binder(Path.of(""), Map.of());
        binder.isLiteral = true;
        return binder.bind(Entry.of("the gateway's table", entry), type);
    }

    <T> T bind(Entry entry, Class<T> type) {
        hasUsers = entry.fields().containsKey("auth");
        return type.cast(value(entry, type));
    }

    private Object value(Entry entry, Type type) {
        Class<?> raw = Primitives.wrap(TypeToken.of(type).getRawType());
        if (raw == SchemaSettings.class) {
            return schema(entry);
        }
        if (raw == List.class) {
            return entry.items().stream()
                    .map(item -> value(item, argument(type, 0)))
                    .toList();
        }
        if (raw == Map.class) {
            Map<String, Object> values = new LinkedHashMap<>();
            entry.fields().forEach((key, field) -> values.put(key, value(field, argument(type, 1))));
            return Collections.unmodifiableMap(values);
        }
        return raw.isRecord() && raw != DataType.class ? record(entry, entry.fields(), raw) : scalar(entry, raw);
    }

    private static Type argument(Type type, int index) {
        return ((ParameterizedType) type).getActualTypeArguments()[index];
    }

    private SchemaSettings<?> schema(Entry entry) {
        Map<String, SourceFactory<?>> factories = new TreeMap<>();
        for (SourceFactory<?> factory : ServiceLoader.load(SourceFactory.class)) {
            factories.put(factory.type(), factory);
        }
        Map<String, Entry> fields = entry.fields();
        Entry type = fields.remove("type");
        if (type == null) {
            throw entry.error("the key type is missing. The types are " + String.join(", ", factories.keySet()) + ".");
        }
        return schema(entry, fields, choose(type, factories));
    }

    private <C> SchemaSettings<C> schema(Entry entry, Map<String, Entry> fields, SourceFactory<C> factory) {
        Map<String, String> views = new LinkedHashMap<>();
        Entry listed = fields.remove("views");
        if (listed != null && !listed.isNull()) {
            listed.fields().forEach((name, query) -> views.put(name, view(query)));
        }
        // Every schema takes this key, and an adapter gets it if its record asks.
        Entry writable = fields.get("writable");
        if (writable != null
                && Stream.of(factory.configurationType().getRecordComponents())
                        .noneMatch(component -> component.getName().equals("writable"))) {
            fields.remove("writable");
            var unused = value(writable, Boolean.class);
        }
        return new SchemaSettings<>(factory, record(entry, fields, factory.configurationType()), views);
    }

    private String view(Entry query) {
        if (hasUsers
                && VARIABLE.matcher(query.text())
                        .results()
                        .anyMatch(variable -> variable.group(1).isEmpty())) {
            throw query.error("a view cannot read the environment, because its users can see its query");
        }
        return (String) value(query, String.class);
    }

    /** A record's own words about a value, without what came from the environment. */
    private SluiceException refusal(Entry entry, Throwable failure) {
        String problem = String.valueOf(failure.getMessage());
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            problem = problem.replaceAll(
                    "(?iu)(?<!\\p{Alnum})" + Pattern.quote(variable.getKey()) + "(?!\\p{Alnum})",
                    Matcher.quoteReplacement("${" + variable.getValue() + "}"));
        }
        return entry.error(problem);
    }

    private <T> T record(Entry entry, Map<String, Entry> fields, Class<T> type) {
        RecordComponent[] components = type.getRecordComponents();
        List<String> keys = Stream.of(components)
                .map(component -> CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, component.getName()))
                .toList();
        fields.forEach((key, field) -> {
            if (!keys.contains(key)) {
                throw field.error(
                        field.isNull() && (key.endsWith(")") || key.endsWith(">"))
                                ? "unknown key. Inside {...} a comma ends a value, so put a type such as \"DECIMAL(19,2)\" in quotes."
                                : "unknown key. " + suggest(key, keys));
            }
        });
        @Nullable Object[] values = new Object[components.length];
        for (int index = 0; index < values.length; index++) {
            Entry field = fields.get(keys.get(index));
            values[index] = field == null || field.isNull()
                    ? Defaults.defaultValue(components[index].getType())
                    : value(field, components[index].getGenericType());
            if (components[index].getType() == AuditSettings.class) {
                // The default file is beside the configuration, as a relative path would be.
                values[index] = ((AuditSettings) Objects.requireNonNullElse(values[index], AuditSettings.DEFAULT))
                        .in(directory);
            }
        }
        try {
            Constructor<T> constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (InvocationTargetException failure) {
            Throwable cause = failure.getCause();
            if (cause instanceof IllegalArgumentException || cause instanceof SluiceException) {
                throw refusal(entry, cause);
            }
            throw new IllegalStateException(failure);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("Cannot make a " + type.getName(), failure);
        }
    }

    private Object scalar(Entry entry, Class<?> type) {
        if (entry.isNull()) {
            throw entry.error("the value is missing");
        }
        if (type == String.class) {
            return text(entry);
        }
        if (type == Boolean.class) {
            return choose(entry, new TreeMap<>(Map.of("true", true, "false", false)));
        }
        if (type.isEnum()) {
            Map<String, Object> constants = new LinkedHashMap<>();
            for (Object constant : type.getEnumConstants()) {
                constants.put(
                        CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, ((Enum<?>) constant).name()), constant);
            }
            return choose(entry, constants);
        }
        if (type == DataType.class) {
            try {
                return DataType.parse(text(entry));
            } catch (IllegalArgumentException failure) {
                throw refusal(entry, failure);
            }
        }
        if (type == Integer.class) {
            return parse(entry, "a whole number of at most " + Integer.MAX_VALUE, Integer::valueOf);
        }
        if (type == Long.class) {
            return parse(entry, "a whole number", Long::valueOf);
        }
        if (type == Duration.class) {
            return parse(entry, "a duration such as 500ms, 30s, 10m, 2h or 1d", Binder::duration);
        }
        if (isOfStatement && (type == URI.class || type == Path.class)) {
            throw entry.error("SQL cannot name a file or an address. Declare this table in the configuration file.");
        }
        if (type == URI.class) {
            return parse(entry, "a URL", URI::create);
        }
        if (type == Path.class) {
            return parse(entry, "a path", path -> directory.resolve(path).normalize());
        }
        throw new IllegalStateException("A configuration record cannot hold a " + type.getName());
    }

    private Object parse(Entry entry, String expected, Function<String, Object> parser) {
        try {
            return parser.apply(text(entry));
        } catch (IllegalArgumentException repeatsTheValue) {
            throw entry.error("expected " + expected);
        }
    }

    private static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException();
        }
        return Duration.of(Long.parseLong(parts.group(1)), Objects.requireNonNull(UNITS.get(parts.group(2))));
    }

    private <T> T choose(Entry entry, Map<String, T> choices) {
        T choice = choices.get(text(entry).toLowerCase(Locale.ROOT));
        if (choice == null) {
            throw entry.error("expected one of " + String.join(", ", choices.keySet()));
        }
        return choice;
    }

    /** Variables are replaced after parsing, so whatever they hold stays one value. */
    private String text(Entry entry) {
        if (isOfStatement || isLiteral) {
            return entry.text();
        }
        return VARIABLE.matcher(entry.text()).replaceAll(variable -> {
            String value = variable.group(1).isEmpty()
                    ? environment.get(variable.group(2))
                    : variable.group().substring(1);
            if (value == null) {
                throw entry.error("the environment variable " + variable.group(2) + " is not set");
            }
            if (variable.group(1).isEmpty() && !value.isBlank()) {
                variables.put(value.strip(), variable.group(2));
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private static String suggest(String key, Collection<String> keys) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        return keys.stream()
                .min(Comparator.comparing(valid -> distance.apply(key.toLowerCase(Locale.ROOT), valid)))
                .map(nearest ->
                        "The nearest valid key is " + nearest + ". The keys here are " + String.join(", ", keys) + ".")
                .orElse("There are no keys here.");
    }
}
