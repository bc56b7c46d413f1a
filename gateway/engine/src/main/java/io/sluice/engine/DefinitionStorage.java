package io.sluice.engine;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.DefinitionStore;
import io.sluice.engine.definition.FileStore;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the definitions that SQL makes are kept.
 *
 * @param store null to keep them only while the engine runs. The engine closes it.
 * @param place the store's own table, if it is in a source. No statement can reach it.
 */
public record DefinitionStorage(
        @Nullable DefinitionStore store, AccessPolicy.@Nullable Name place, EntryBinder binder) {
    public static final DefinitionStorage VIEWS_IN_MEMORY = new DefinitionStorage(null, null, new EntryBinder() {
        @Override
        public <E> E bind(String origin, Map<String, Object> entry, Class<E> type) {
            throw new SluiceException(ErrorCode.NOT_SUPPORTED, "This engine can define only views");
        }
    });

    /** In a file of this directory, which is made with the first definition. */
    public static DefinitionStorage in(Path directory, EntryBinder binder) {
        return new DefinitionStorage(new FileStore(directory), null, binder);
    }

    /** Reads a table's entry as the configuration file's entries are read. */
    public interface EntryBinder {
        <E> E bind(String origin, Map<String, Object> entry, Class<E> type);
    }
}
