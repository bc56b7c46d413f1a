package io.sluice.server.config;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;

/** One entry of {@code schemas}: the adapter that its {@code type} names, and that adapter's record of the other keys. */
public record SchemaSettings<C>(SourceFactory<C> factory, C settings) {
    public Source create(String schemaName) {
        return factory.create(schemaName, settings);
    }

    /** Leaves out the settings, which hold passwords. */
    @Override
    public String toString() {
        return factory.type();
    }
}
