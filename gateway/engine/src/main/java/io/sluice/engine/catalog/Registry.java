package io.sluice.engine.catalog;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.write.Definer;
import io.sluice.api.write.DefinitionStore;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.DefinitionStorage;
import io.sluice.engine.execution.Failures;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The definitions that SQL has made, kept in step with their store and with the sources. */
public final class Registry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
    private static final int MAX_COUNT = 10_000;
    private static final int MAX_LENGTH = 300_000;
    private static final int MAX_TOTAL_LENGTH = 16_000_000;
    private static final long POLL_MILLIS = 500;

    /**
     * The definitions of one moment.
     *
     * @param inForce by schema and name, without those that the configuration overrides
     * @param broken tables whose entries their source does not accept, with the reason
     * @param changing tables that their source is just taking up or giving up, which nobody may use meanwhile
     */
    record State(
            Map<Name, Defined> all,
            Map<String, Map<String, Defined>> inForce,
            Map<Name, SluiceException> broken,
            Set<Name> changing) {}

    private final Map<String, Source> sources;
    private final Map<String, Map<String, String>> views;
    private final Map<String, Map<String, String>> mappings = new HashMap<>();
    private final DefinitionStorage storage;
    private final Set<Name> confirmed = ConcurrentHashMap.newKeySet();
    private final CountDownLatch firstRead = new CountDownLatch(1);
    private final ScheduledExecutorService poller =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("sluice-definitions")
                    .setDaemon(true)
                    .build());
    private Map<String, String> stored = Map.of();
    private volatile State state = new State(Map.of(), Map.of(), Map.of(), Set.of());
    private volatile @Nullable SluiceException failure;

    /** The views are those of the configuration. Reads the store in the background, so that it can be down. */
    public Registry(Map<String, Source> sources, Map<String, Map<String, String>> views, DefinitionStorage storage) {
        this.sources = sources;
        this.views = views;
        this.storage = storage;
        sources.forEach((schema, source) -> mappings.put(schema, Map.copyOf(source.mappings())));
        if (storage.store() == null) {
            firstRead.countDown();
        } else {
            var unused = poller.scheduleWithFixedDelay(this::load, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    State state() {
        if (firstRead.getCount() > 0) {
            Uninterruptibles.awaitUninterruptibly(firstRead);
        }
        return state;
    }

    /** Whether a name has the definition that it had. */
    boolean isStill(State earlier, Name name) {
        State now = state;
        return earlier.changing.contains(name) == now.changing.contains(name)
                && Objects.equals(earlier.all.get(name), now.all.get(name));
    }

    /** Those that are not in force too. */
    public Map<Name, Defined> all() {
        return state().all;
    }

    Map<String, Defined> inForce(String schema) {
        return state().inForce.getOrDefault(schema, Map.of());
    }

    /** Those of the configuration alone, so that no definition changes what a grant reaches. */
    Map<String, String> configuredMappings(String schema) {
        return mappings.getOrDefault(schema, Map.of());
    }

    boolean isConfigured(String schema, String name) {
        return configuredMappings(schema).containsKey(name)
                || views.getOrDefault(schema, Map.of()).containsKey(name);
    }

    Stream<String> configuredNames(String schema) {
        return Stream.concat(
                configuredMappings(schema).keySet().stream(), views.getOrDefault(schema, Map.of()).keySet().stream());
    }

    /** Whether this is where the definitions are stored. Two schemas of one kind may be the same cluster. */
    boolean isReserved(String schema, String storedName) {
        Name place = storage.place();
        Source source = sources.get(schema);
        return place != null
                && place.table().equals(storedName)
                && source != null
                && source.getClass().isInstance(sources.get(place.schema()));
    }

    /** Takes up what other gateways have defined, unless the store is known to be failing. */
    void refresh() {
        if (failure == null) {
            load();
        }
    }

    /** Throws if the name is that of a table whose source does not accept its entry. */
    void requireUsable(Name name) {
        SluiceException reason = state().broken.get(name);
        if (reason != null) {
            throw new SluiceException(
                    reason.code(), reason.getMessage() + " Drop the table and create it again", reason);
        }
    }

    /** Throws unless the last read of the store worked. */
    void requireCurrent() {
        SluiceException last = failure;
        if (last != null) {
            throw new SluiceException(last.code(), String.valueOf(last.getMessage()), last);
        }
    }

    /**
     * Makes sure that a name that a source lists does not have a definition that is yet to be read. A definition is stored
     * before its data is made, so one read after the name was first seen settles it. True if the store was read.
     */
    boolean confirm(String schema, String table) {
        Name name = new Name(schema, table);
        requireUsable(name);
        Source source = sources.get(schema);
        if (confirmed.contains(name)
                || source == null
                || isConfigured(schema, table)
                || inForce(schema).containsKey(table)
                || source.definer().isEmpty()) {
            return false;
        }
        refresh();
        requireCurrent();
        confirmed.add(name);
        return true;
    }

    private synchronized void load() {
        DefinitionStore store = storage.store();
        try {
            if (store != null && !poller.isShutdown()) {
                install(store.read());
            }
            failure = null;
        } catch (RuntimeException thrown) {
            SluiceException reason = Failures.translate(thrown);
            if (reason.code() == ErrorCode.CANCELLED) {
                throw reason;
            }
            if (failure == null) {
                LOG.warn("The definitions cannot be read: {}", reason.getMessage());
            }
            failure = reason;
        } finally {
            firstRead.countDown();
        }
    }

    /** Throws if the store cannot be read now. */
    public void reload() {
        load();
        requireCurrent();
    }

    /** Lets the edit change the newest definitions, perhaps more than once, and returns when the change is durable. */
    public synchronized void change(Consumer<Map<Name, Defined>> edit) {
        UnaryOperator<Map<String, String>> change = before -> {
            install(before);
            Map<Name, Defined> edited = new HashMap<>(state.all);
            edit.accept(edited);
            Map<String, String> after = new HashMap<>();
            edited.forEach((name, defined) -> {
                String key = DefinedFormat.key(name);
                after.put(
                        key,
                        defined.equals(state.all.get(name))
                                ? Objects.requireNonNull(before.get(key))
                                : encode(defined));
            });
            if (after.size() > MAX_COUNT
                    || after.values().stream().mapToLong(String::length).sum() > MAX_TOTAL_LENGTH) {
                throw new SluiceException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "There can be at most " + MAX_COUNT + " definitions, with " + MAX_TOTAL_LENGTH
                                + " characters in all. Drop some");
            }
            return after;
        };
        DefinitionStore store = storage.store();
        if (store == null) {
            install(change.apply(stored));
        } else {
            store.update(change);
            load();
        }
    }

    private static String encode(Defined defined) {
        String value = DefinedFormat.value(defined);
        if (value.length() > MAX_LENGTH) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A stored definition can have at most " + MAX_LENGTH + " characters, and this one has "
                            + value.length());
        }
        return value;
    }

    public <E> E bind(Defined.Table table, Definer<E> definer) {
        return storage.binder()
                .bind(
                        "the table " + table.name().schema() + "."
                                + table.name().table(),
                        table.entry(),
                        definer.entryType());
    }

    private void install(Map<String, String> entries) {
        if (entries.equals(stored)) {
            return;
        }
        Map<Name, Defined> all = new HashMap<>();
        Map<String, Map<String, Defined>> inForce = new HashMap<>();
        entries.forEach((key, value) -> {
            Defined defined = DefinedFormat.read(key, value);
            Name name = defined.name();
            all.put(name, defined);
            if (sources.containsKey(name.schema())
                    && configuredNames(name.schema()).noneMatch(name.table()::equalsIgnoreCase)) {
                inForce.computeIfAbsent(name.schema(), schema -> new HashMap<>())
                        .put(name.table(), defined);
            }
        });
        State earlier = state;
        Set<Name> changing = new HashSet<>(Sets.filter(
                Sets.union(all.keySet(), earlier.all.keySet()),
                name -> !Objects.equals(all.get(name), earlier.all.get(name))
                        && (all.get(name) instanceof Defined.Table || earlier.all.get(name) instanceof Defined.Table)));
        state = new State(earlier.all, earlier.inForce, earlier.broken, changing);
        Map<Name, SluiceException> broken = new HashMap<>();
        sources.forEach((schema, source) ->
                source.definer().ifPresent(definer -> define(definer, inForce.getOrDefault(schema, Map.of()), broken)));
        state = new State(all, inForce, broken, Set.of());
        stored = entries;
    }

    private <E> void define(Definer<E> definer, Map<String, Defined> definitions, Map<Name, SluiceException> broken) {
        Map<String, E> tables = new HashMap<>();
        for (Defined defined : definitions.values()) {
            try {
                if (defined instanceof Defined.Table table) {
                    tables.put(table.name().table(), bind(table, definer));
                }
            } catch (SluiceException refusal) {
                broken.put(defined.name(), refusal);
            }
        }
        definer.define(tables);
    }

    @Override
    public void close() {
        poller.shutdownNow();
        DefinitionStore store = storage.store();
        if (store != null) {
            synchronized (this) {
                store.close();
            }
        }
    }
}
