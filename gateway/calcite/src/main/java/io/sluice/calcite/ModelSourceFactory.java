package io.sluice.calcite;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the entries of {@code type: calcite-model}. Each stands for all the schemas of its {@link Model}. */
public final class ModelSourceFactory implements SourceFactory<ModelSourceFactory.Settings> {
    /** The keys of an entry. */
    public record Settings(Path model) {
        public Settings(@Nullable Path model) {
            checkArgument(model != null, "the key model is missing");
            this.model = model;
        }
    }

    @Override
    public String type() {
        return "calcite-model";
    }

    @Override
    public Class<Settings> configurationType() {
        return Settings.class;
    }

    /** The model's main schema alone. {@link Model#source} gives any other. */
    @Override
    public Source create(String schemaName, Settings settings) {
        Model model = new Model(settings.model());
        return model.source(model.mainSchema());
    }
}
