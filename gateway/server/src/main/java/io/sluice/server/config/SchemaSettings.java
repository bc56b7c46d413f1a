package io.sluice.server.config;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import java.util.Map;

/** One entry of {@code schemas}: the adapter that its {@code type} names, its record of the other keys, and the views. */
public record SchemaSettings<C>(SourceFactory<C> factory, C settings, Map<String, String> views) {
    public Source create(String schemaName) {
        return factory.create(schemaName, settings);
    }

    /** Leaves out the settings, which hold passwords. */
    @Override
    public String toString() {
        return factory.type();
    }
}
