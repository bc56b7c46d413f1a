package io.sluice.files;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a {@code type: files} schema.
 *
 * @param defaults for each option that a table does not set
 */
public record FilesSettings(Path directory, FileOptions defaults, Map<String, FileOptions> tables) {
    public FilesSettings(
            @Nullable Path directory, @Nullable FileOptions defaults, @Nullable Map<String, FileOptions> tables) {
        checkArgument(directory != null, "the key directory is missing");
        this.directory = directory;
        this.defaults = requireNonNullElse(defaults, FileOptions.NONE);
        this.tables = requireNonNullElse(tables, Map.of());
    }

    FileOptions optionsOf(String table) {
        return tables.getOrDefault(table, FileOptions.NONE).or(defaults);
    }
}
