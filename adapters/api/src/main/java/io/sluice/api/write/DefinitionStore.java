package io.sluice.api.write;

import java.util.Map;
import java.util.function.UnaryOperator;

/** Keeps the definitions that SQL has made, as lines of text by key, for any number of gateways. One thread calls at a time. */
public interface DefinitionStore extends AutoCloseable {
    /** Holds every update that any gateway has finished. Cheap, and the same instance, while nothing has changed. */
    Map<String, String> read();

    /**
     * Stores what the change makes of the newest entries, whole or not at all, and with no other update in between.
     * Returns once that is durable. The change can be called more than once, and what it throws ends the update.
     */
    void update(UnaryOperator<Map<String, String>> change);

    @Override
    default void close() {}
}
