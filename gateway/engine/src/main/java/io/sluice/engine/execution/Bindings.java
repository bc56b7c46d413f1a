package io.sluice.engine.execution;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a plan leaves open until it runs. */
public record Bindings(
        List<@Nullable Object> parameters,
        Instant now,
        String userName,
        @Nullable String schema) {}
