package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** The {@code definitions} section: the topic in which replicas share what SQL defines. */
public record DefinitionSettings(String schema, String topic) {
    public DefinitionSettings(@Nullable String schema, @Nullable String topic) {
        this.schema = requireNonNullElse(schema, "kafka");
        this.topic = requireNonNullElse(topic, "_sluice_definitions");
        checkArgument(
                this.topic.matches("[\\w.-]{1,200}"),
                "topic has up to 200 ASCII letters, digits, dots, dashes and underscores");
    }
}
