package io.sluice.engine.execution;

import io.sluice.engine.Principal;
import io.sluice.engine.catalog.PostgresObjects;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that a plan leaves open until it runs. */
public record Bindings(
        List<@Nullable Object> parameters,
        Instant now,
        Principal user,
        @Nullable String schema,
        @Nullable PostgresObjects objects,
        Supplier<Map<String, String>> shownSettings) {
    public Bindings with(List<@Nullable Object> values) {
        return new Bindings(values, now, user, schema, objects, shownSettings);
    }

    /** With no catalog and no session. */
    public Bindings(List<@Nullable Object> parameters, Instant now, Principal user, @Nullable String schema) {
        this(parameters, now, user, schema, null, Map::of);
    }

    Bindings at(Instant time) {
        return new Bindings(parameters, time, user, schema, objects, shownSettings);
    }
}
