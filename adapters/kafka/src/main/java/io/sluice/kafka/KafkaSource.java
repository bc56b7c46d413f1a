package io.sluice.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.Definer;
import io.sluice.api.write.DefinitionStore;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import io.sluice.formats.registry.SchemaRegistry;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.ClusterCheck;
import io.sluice.kafka.client.ProducerPool;
import io.sluice.kafka.client.TopicStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The topics of one cluster, and the tables that are declared over them. */
final class KafkaSource implements Source {
    private record Listing(Declared declared, Set<String> tables, long expiryNanos) {}

    /** The tables of the configuration file and of SQL, and the topic of each. */
    private record Declared(Map<String, TableConfiguration> tables, Map<String, String> mappings) {
        static Declared of(Map<String, TableConfiguration> tables) {
            return new Declared(
                    Map.copyOf(tables),
                    Map.copyOf(
                            Maps.transformEntries(tables, (name, table) -> requireNonNullElse(table.topic(), name))));
        }

        TableConfiguration entryOf(String name) {
            return tables.getOrDefault(name, TableConfiguration.DEFAULT);
        }
    }

    final Cluster cluster;
    final String schemaName;

    private final KafkaConfiguration configuration;
    private final @Nullable SchemaRegistry registry;
    private final Predicate<String> isShown;
    private final @Nullable ProducerPool producers;
    private final Set<String> declaredTopics;
    private final Map<String, Table> systemTables;
    private final Map<String, Topic> topics = new ConcurrentHashMap<>();
    private volatile Declared declared;
    private volatile @Nullable Listing listing;

    KafkaSource(String schemaName, KafkaConfiguration configuration) {
        this.configuration = configuration;
        this.cluster = new Cluster(configuration.clientSettings(schemaName));
        this.registry = configuration.schemaRegistry() == null
                ? null
                : new SchemaRegistry(configuration.schemaRegistry(), configuration.timeout());
        this.isShown = matcher(configuration.include())
                .and(matcher(configuration.exclude()).negate());
        this.schemaName = schemaName;
        this.declared = Declared.of(configuration.tables());
        this.declaredTopics = Set.copyOf(declared.mappings.values());
        this.producers = Boolean.TRUE.equals(configuration.writable())
                ? new ProducerPool(cluster, configuration.writeSettings())
                : null;
        this.systemTables = SystemTables.of(
                cluster,
                () -> cluster.topicNames().stream()
                        .filter(isShown.or(declaredTopics::contains))
                        .collect(toSet()));
    }

    @Override
    public Set<String> tableNames() {
        Listing known = listing;
        Declared current = declared;
        if (known != null && known.declared.equals(current) && System.nanoTime() - known.expiryNanos < 0) {
            return known.tables;
        }
        Set<String> names = new TreeSet<>(current.tables.keySet());
        cluster.topicNames().stream().filter(isShown).forEach(names::add);
        topics.keySet().retainAll(names);
        // A longer list costs the brokers more, so it is kept longer.
        Duration life = Duration.ofSeconds(1).plusMillis(names.size());
        Listing fresh = new Listing(current, Collections.unmodifiableSet(names), System.nanoTime() + life.toNanos());
        listing = fresh;
        return fresh.tables;
    }

    @Override
    public String remarks(String table) {
        TableConfiguration entry = declared.entryOf(table);
        return (entry.isLatest() ? "The newest record of each key in Kafka topic " : "Kafka topic ")
                + requireNonNullElse(entry.topic(), table);
    }

    @Override
    public Map<String, String> mappings() {
        return declared.mappings;
    }

    @Override
    public void refreshTableNames() {
        listing = null;
    }

    @Override
    public Optional<Table> table(String name) {
        return look(name, false);
    }

    @Override
    public void refreshTable(String name) {
        var unused = look(name, true);
    }

    private Topic newTopic(String tableName) {
        TableConfiguration table = declared.entryOf(tableName);
        String topicName = requireNonNullElse(table.topic(), tableName);
        return new Topic(cluster, topicName, table, formatsOf(topicName, table));
    }

    /** What is declared for a topic under its own name. */
    Optional<TableConfiguration> declarationOf(String topic) {
        Declared current = declared;
        return topic.equals(current.mappings.get(topic)) ? Optional.of(current.entryOf(topic)) : Optional.empty();
    }

    TopicFormats formatsOf(String topic, TableConfiguration table) {
        return new TopicFormats(topic, table, registry);
    }

    /** Null if there is no such table. It is made under the lock of {@link #define}, so none outlives its entry. */
    private @Nullable Topic topicOf(String name) {
        Topic known = topics.get(name);
        while (known == null) {
            Declared before = declared;
            if (!before.tables.containsKey(name) && !tableNames().contains(name)) {
                return null;
            }
            synchronized (this) {
                known = declared.equals(before) ? topics.computeIfAbsent(name, this::newTopic) : null;
            }
        }
        return known;
    }

    private Optional<Table> look(String name, boolean widely) {
        Topic topic = topicOf(name);
        if (topic == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(widely ? topic.search() : topic.table());
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.UNKNOWN_TABLE || declared.tables.containsKey(name)) {
                throw e;
            }
            topics.remove(name);
            refreshTableNames();
            return Optional.empty();
        }
    }

    @Override
    public Map<String, UnaryOperator<Table>> tableFunctions() {
        return Map.of("latest", table -> {
            if (table instanceof TopicTable log) {
                return log.latest();
            }
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "latest takes the name of a topic, not of a view");
        });
    }

    @Override
    public Map<String, Table> systemTables() {
        return systemTables;
    }

    @Override
    public WriteTarget writeTarget(String name) {
        checkIsWritable();
        TopicTable table = (TopicTable) table(name)
                .orElseThrow(() -> new SluiceException(ErrorCode.UNKNOWN_TABLE, "There is no topic '" + name + "'"));
        return table.topic.targetOf(table);
    }

    @Override
    public Writing startWriting(QueryContext context) {
        checkIsWritable();
        return new KafkaWriting(requireNonNull(producers), context);
    }

    void checkIsWritable() {
        if (producers == null) {
            throw new SluiceException(
                    ErrorCode.READ_ONLY,
                    "The schema '%s' is read-only. To write to it, give it writable: true in the configuration file"
                            .formatted(schemaName));
        }
    }

    @Override
    public Optional<Definer<?>> definer() {
        return Optional.of(new TopicDefiner(this));
    }

    @Override
    public Optional<DefinitionStore> definitionStore(String name) {
        return Optional.of(new TopicStore(configuration.clientSettings(schemaName), name));
    }

    /** SQL gives no way round {@code include} and {@code exclude}, nor to Kafka's internal topics. */
    boolean mayDefine(String topic) {
        return declaredTopics.contains(topic) || (isShown.test(topic) && !topic.startsWith("__"));
    }

    synchronized void define(Map<String, TableConfiguration> tables) {
        Map<String, TableConfiguration> all = new HashMap<>(Maps.filterEntries(
                tables, table -> mayDefine(requireNonNullElse(table.getValue().topic(), table.getKey()))));
        all.putAll(configuration.tables());
        Declared before = declared;
        Declared after = Declared.of(all);
        declared = after;
        topics.keySet().removeIf(name -> !Objects.equals(before.tables.get(name), after.tables.get(name)));
    }

    @Override
    public Map<String, Integer> openResources() {
        return Map.of(
                "consumers", cluster.consumersInUse(),
                "idle_consumers", cluster.idleConsumers(),
                "producers", producers == null ? 0 : producers.open());
    }

    @Override
    public Optional<String> storeId() {
        return Optional.ofNullable(cluster.id());
    }

    @Override
    public List<String> check() {
        ClusterCheck access = new ClusterCheck(cluster);
        List<String> problems = new ArrayList<>(access.run(declaredTopics, isShown));
        List<String> ofRegistry = registry == null ? List.of() : registry.check();
        problems.addAll(ofRegistry);
        for (String name : new TreeSet<>(configuration.tables().keySet())) {
            Topic topic = newTopic(name);
            if (ofRegistry.isEmpty() && access.canRead(topic.name)) {
                problems.addAll(TableCheck.run(name, topic));
            }
        }
        return problems;
    }

    @Override
    public void close() {
        if (producers != null) {
            producers.close();
        }
        cluster.close();
    }

    private static Predicate<String> matcher(List<String> patterns) {
        return Pattern.compile(patterns.stream()
                        .map(pattern ->
                                pattern.replace(".", "\\.").replace("*", ".*").replace('?', '.'))
                        .collect(joining("|")))
                .asMatchPredicate();
    }
}
