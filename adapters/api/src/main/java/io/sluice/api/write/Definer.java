package io.sluice.api.write;

import java.util.Map;

/**
 * Lets SQL declare a source's tables as the configuration file does.
 *
 * @param <E> the record of an entry under the schema's {@code tables}
 */
public interface Definer<E> {
    Class<E> entryType();

    /** The store's name for the data that the table would show. Asks nothing of the store. */
    String storedName(TableSketch sketch);

    boolean exists(String storedName);

    /**
     * The table's entry under {@code tables}, as maps, lists and text. Refuses an option that names a class, a file or an
     * address, and unless the data is new one that only says how to make it. Asks nothing of the store.
     */
    Map<String, Object> entryOf(TableSketch sketch, boolean isNew);

    /** Makes the topic or table, and returns once it can be written. Fails if it exists, or the schema is not writable. */
    void create(TableSketch sketch, E entry);

    /**
     * Replaces the tables that SQL has defined. Those of the configuration file stay, and win. A table whose entry is
     * equal to its last one keeps its state. Asks nothing of the store.
     */
    void define(Map<String, E> tables);
}
