package io.sluice.api.write;

import io.sluice.api.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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

    /** Whether the sketch says enough to make new data. */
    default boolean describesData(TableSketch sketch) {
        return !sketch.columns().isEmpty() || sketch.options().containsKey("columns");
    }

    /**
     * States what the sketch leaves to defaults or to what is known of existing data, so that it goes on meaning the same.
     * Leaves out the options of new data that existing data already meets.
     */
    default TableSketch complete(TableSketch sketch, boolean isNew) {
        return sketch;
    }

    /**
     * The sketch for CREATE TABLE AS, without the columns that a copy leaves out.
     *
     * @param starred the columns that only a {@code *} brought
     * @param sources the tables that the query reads, of any store
     */
    default TableSketch forCopy(TableSketch sketch, Set<String> starred, List<Table> sources) {
        return sketch;
    }

    /** The table function through which a copy must read this source, if its plain rows would give wrong data. */
    default Optional<String> copiesThrough(TableSketch sketch, Table source) {
        return Optional.empty();
    }

    /** Undoes {@link #create} for a statement that then failed, if the data is certainly empty. True if it is gone. */
    default boolean removeIfEmpty(String storedName) {
        return false;
    }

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
