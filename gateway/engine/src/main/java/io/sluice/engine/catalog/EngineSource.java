package io.sluice.engine.catalog;

import io.sluice.api.Source;
import io.sluice.api.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A schema of the engine's own, with fixed tables. */
public record EngineSource(Map<String, Table> tables) implements Source {
    @Override
    public Set<String> tableNames() {
        return tables.keySet();
    }

    @Override
    public Optional<Table> table(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public List<String> check() {
        return List.of();
    }

    @Override
    public void close() {}
}
