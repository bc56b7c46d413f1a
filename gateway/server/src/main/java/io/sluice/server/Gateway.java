package io.sluice.server;

import com.google.common.collect.Maps;
import io.sluice.api.Source;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/** A running gateway. Starting it calls no source, so it comes up while they are down. */
public final class Gateway implements AutoCloseable {
    private final Engine engine;
    private final FrontEnds frontEnds;

    private Gateway(Engine engine, FrontEnds frontEnds) {
        this.engine = engine;
        this.frontEnds = frontEnds;
    }

    /** The engine alone, with no port. */
    public static Engine engine(Configuration configuration) {
        Map<String, Source> sources = new LinkedHashMap<>();
        configuration.schemas().forEach((name, schema) -> sources.put(name, schema.create(name)));
        return new Engine(
                sources,
                Maps.transformValues(configuration.schemas(), SchemaSettings::views),
                configuration.engine().applyTo(EngineOptions.defaults(configuration.defaultSchema())));
    }

    public static Gateway start(Configuration configuration) {
        Engine engine = engine(configuration);
        try {
            return new Gateway(engine, new FrontEnds(configuration.server(), engine::openSession));
        } catch (RuntimeException failure) {
            engine.close();
            throw failure;
        }
    }

    public URI httpAddress() {
        return frontEnds.httpAddress();
    }

    public String jdbcUrl() {
        return frontEnds.jdbcUrl();
    }

    @Override
    public void close() {
        try (engine) {
            frontEnds.close();
        }
    }
}
