package io.sluice.server;

import com.google.common.collect.Maps;
import io.sluice.calcite.SourceSchema;
import io.sluice.server.config.Configuration;
import io.sluice.server.config.SchemaSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.model.ModelHandler.ExtraOperand;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/** Any of Sluice's adapters in a plain Calcite model. The operand has the keys of a schema in Sluice's configuration. */
public final class SluiceSchemaFactory implements SchemaFactory {
    private record Key(String name, Path directory, Map<String, Object> settings) {}

    /** Calcite builds a model's schemas for each connection and never closes them, so connections share them. */
    private static final Map<Key, SourceSchema> SCHEMAS = new ConcurrentHashMap<>();

    @Override
    public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
        Map<String, Object> settings = new LinkedHashMap<>(Maps.filterEntries(
                operand,
                // Calcite adds a list named tables where the operand has no such key.
                entry -> !entry.getKey().equals(ExtraOperand.TABLES.camelName) || entry.getValue() instanceof Map));
        settings.remove(ExtraOperand.MODEL_URI.camelName);
        Object directory = settings.remove(ExtraOperand.BASE_DIRECTORY.camelName);
        return SCHEMAS.computeIfAbsent(
                new Key(name, Path.of(directory == null ? "" : directory.toString()), settings),
                SluiceSchemaFactory::open);
    }

    private static SourceSchema open(Key key) {
        Map.Entry<String, SchemaSettings<?>> schema = Configuration.ofSchemas(
                        "the model", key.directory(), Map.of(key.name(), key.settings()), System.getenv())
                .schemas()
                .entrySet()
                .iterator()
                .next();
        return new SourceSchema(
                key.name(),
                schema.getValue().create(schema.getKey()),
                schema.getValue().views());
    }
}
