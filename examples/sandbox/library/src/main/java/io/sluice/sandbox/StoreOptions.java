package io.sluice.sandbox;

import java.util.List;
import java.util.Map;

/**
 * What to change in a store.
 *
 * @param settings broker or HBase settings, which replace the sandbox's own
 * @param jvmOptions for the store's process, after the sandbox's own
 */
public record StoreOptions(Map<String, String> settings, List<String> jvmOptions) {
    public static final StoreOptions DEFAULT = of(Map.of());

    public StoreOptions {
        settings = Map.copyOf(settings);
        jvmOptions = List.copyOf(jvmOptions);
    }

    public static StoreOptions of(Map<String, String> settings) {
        return new StoreOptions(settings, List.of());
    }
}
