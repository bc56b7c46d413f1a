package io.sluice.engine.catalog;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.sluice.api.Source;
import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.AccessPolicy.Resource;
import io.sluice.engine.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows under which names the same data can be reached, from the configuration alone. Two schemas of one kind may be
 * the same cluster, so a stored name counts as the same data in both.
 */
public final class Lineage {
    private final Map<String, Source> sources;
    private final Map<String, Map<String, String>> views;
    private final Registry registry;
    private final Function<FoundView, List<TableName>> namesInView;
    private final Map<FoundView, Set<Name>> reads = new ConcurrentHashMap<>();

    /** The views are their queries, by schema and name. */
    public Lineage(
            Map<String, Source> sources,
            Map<String, Map<String, String>> views,
            Registry registry,
            Function<FoundView, List<TableName>> namesInView) {
        this.registry = registry;
        this.sources = sources;
        this.views = views;
        this.namesInView = namesInView;
    }

    Source source(String schema) {
        return Objects.requireNonNull(sources.get(schema));
    }

    private Map<String, String> configuredViews(String schema) {
        return views.getOrDefault(schema, Map.of());
    }

    Registry registry() {
        return registry;
    }

    /** Those that SQL has defined too. */
    Set<String> viewNames(String schema) {
        return Sets.union(
                configuredViews(schema).keySet(),
                Maps.filterValues(registry.inForce(schema), Defined.View.class::isInstance)
                        .keySet());
    }

    Optional<FoundView> view(String schema, String name) {
        return defined(schema, name) instanceof Defined.View view
                ? Optional.of(view.found())
                : configuredView(schema, name);
    }

    @Nullable Defined defined(String schema, String name) {
        return registry.inForce(schema).get(name);
    }

    List<TableName> namesIn(FoundView view) {
        return namesInView.apply(view);
    }

    boolean isReadByConfiguredView(Name name) {
        return readers(List.of(name)).findAny().isPresent();
    }

    private Optional<FoundView> configuredView(String schema, String name) {
        return Optional.ofNullable(configuredViews(schema).get(name)).map(sql -> new FoundView(schema, name, sql));
    }

    Resource resource(Name name) {
        Optional<FoundView> view = configuredView(name.schema(), name.table());
        Supplier<Stream<Name>> data = () ->
                view.map(found -> reads(found).stream().flatMap(this::aliases)).orElseGet(() -> aliases(name));
        return new Resource(
                name,
                view.isEmpty() && mappings(name.schema()).containsKey(name.table()),
                view.isPresent(),
                () -> others(data.get(), name),
                () -> others(readers(data.get().toList()), name));
    }

    private static Set<Name> others(Stream<Name> names, Name own) {
        return names.filter(other -> !other.equals(own)).collect(Collectors.toSet());
    }

    private Stream<Name> readers(List<Name> data) {
        return views.keySet().stream()
                .flatMap(schema -> configuredViews(schema).keySet().stream().map(view -> new Name(schema, view)))
                .filter(view -> reads(
                                configuredView(view.schema(), view.table()).orElseThrow())
                        .stream()
                        .anyMatch(read -> data.stream()
                                .anyMatch(name -> name.schema().equals(read.schema())
                                        && name.table().equalsIgnoreCase(read.table()))));
    }

    /** The tables and views that a view names, itself or through other views, as it spells them. */
    Set<Name> reads(FoundView view) {
        return reads.computeIfAbsent(view, start -> {
            Set<Name> found = new HashSet<>();
            collect(start, found, new HashSet<>());
            return Set.copyOf(found);
        });
    }

    private void collect(FoundView view, Set<Name> found, Set<FoundView> seen) {
        for (TableName typed : seen.add(view) ? namesInView.apply(view) : List.<TableName>of()) {
            Stream<String> schemas = typed.parts().size() == 1
                    ? Stream.of(view.schema())
                    : Stream.concat(
                                    sources.keySet().stream(),
                                    Stream.of(Catalog.SYSTEM_SCHEMA, Catalog.INFORMATION_SCHEMA))
                            .filter(typed.parts().get(0)::equalsIgnoreCase);
            schemas.forEach(schema -> {
                found.add(new Name(schema, typed.table()));
                configuredViews(schema).keySet().stream()
                        .filter(typed.table()::equalsIgnoreCase)
                        .forEach(name -> collect(configuredView(schema, name).orElseThrow(), found, seen));
            });
        }
    }

    private Stream<Name> aliases(Name name) {
        Source own = sources.get(name.schema());
        if (own == null) {
            return Stream.of(name);
        }
        // A view can spell a mapped table in another letter case.
        List<String> mapped = mappings(name.schema()).entrySet().stream()
                .filter(mapping -> mapping.getKey().equalsIgnoreCase(name.table()))
                .map(Map.Entry::getValue)
                .toList();
        List<String> stored = mappings(name.schema()).containsKey(name.table())
                ? mapped
                : Stream.concat(mapped.stream(), Stream.of(name.table())).toList();
        List<Name> aliases = new ArrayList<>(List.of(name));
        sources.forEach((schema, source) -> {
            for (String data : source.getClass().equals(own.getClass()) ? stored : List.<String>of()) {
                if (!mappings(schema).containsKey(data)) {
                    aliases.add(new Name(schema, data));
                }
                mappings(schema).forEach((table, target) -> {
                    if (target.equalsIgnoreCase(data)) {
                        aliases.add(new Name(schema, table));
                    }
                });
            }
        });
        return aliases.stream();
    }

    private Map<String, String> mappings(String schema) {
        return registry.configuredMappings(schema);
    }
}
