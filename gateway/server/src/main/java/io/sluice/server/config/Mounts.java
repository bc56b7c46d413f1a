package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import io.sluice.calcite.Model;
import io.sluice.calcite.ModelSourceFactory;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of {@code schemas}, with each Calcite model replaced by its schemas. */
record Mounts(
        Map<String, SchemaSettings<?>> schemas, @Nullable String defaultSchema) {
    static Mounts of(Map<String, SchemaSettings<?>> entries, @Nullable String statedDefault) {
        Map<String, SchemaSettings<?>> schemas = new LinkedHashMap<>();
        String defaultSchema = statedDefault;
        for (Map.Entry<String, SchemaSettings<?>> entry : entries.entrySet()) {
            if (!(entry.getValue().settings() instanceof ModelSourceFactory.Settings settings)) {
                add(schemas, entry.getKey(), entry.getValue());
                continue;
            }
            Model model = new Model(settings.model());
            for (String name : model.schemas()) {
                Map<String, String> views =
                        name.equals(model.mainSchema()) ? entry.getValue().views() : Map.of();
                add(schemas, name, new SchemaSettings<>(new SchemaOfModel(), model, views));
            }
            if (defaultSchema == null) {
                defaultSchema = model.defaultSchema().orElse(null);
            } else if (entry.getKey().equals(statedDefault) && !model.schemas().contains(statedDefault)) {
                defaultSchema = model.mainSchema();
            }
        }
        return new Mounts(Collections.unmodifiableMap(schemas), defaultSchema);
    }

    private static void add(Map<String, SchemaSettings<?>> schemas, String name, SchemaSettings<?> schema) {
        checkArgument(
                schemas.put(name, schema) == null,
                "two schemas are named %s. A model's schemas keep their names, so rename one",
                name);
    }

    private static final class SchemaOfModel implements SourceFactory<Model> {
        @Override
        public String type() {
            return new ModelSourceFactory().type();
        }

        @Override
        public Class<Model> configurationType() {
            return Model.class;
        }

        @Override
        public Source create(String schemaName, Model model) {
            return model.source(schemaName);
        }
    }
}
