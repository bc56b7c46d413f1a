package io.sluice.api;

import io.sluice.api.scan.QueryContext;
import io.sluice.api.write.Definer;
import io.sluice.api.write.DefinitionStore;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * One schema's tables, shared by all sessions and safe for their threads. A source connects on first use, and reports
 * every failure as a {@link SluiceException}.
 */
public interface Source extends AutoCloseable {
    /** The exact names of the tables. Reads no data, and may answer from a short-lived cache. */
    Set<String> tableNames();

    /**
     * The table with exactly this name. Each execution of a cached plan calls this, so it is cheap once known, and
     * returns the same instance for as long as the columns stay the same.
     */
    Optional<Table> table(String name);

    /** For a source that can take long to learn a table. It runs the check now and then, which throws to stop it. */
    default Optional<Table> table(String name, Runnable checkCancelled) {
        return table(name);
    }

    /** What a listed table is, for a person who browses. Asks nothing of the store. */
    default String remarks(String table) {
        return "";
    }

    /** The store's own name for the data of each declared table. Access control follows these. Asks nothing of the store. */
    default Map<String, String> mappings() {
        return Map.of();
    }

    /** Forgets the cached table names. Called before a name is reported as unknown. */
    default void refreshTableNames() {}

    /** Looks for new columns in a table. Called before a column is reported as unknown. */
    default void refreshTable(String name) {}

    /**
     * Other views of a table, by name, for {@code TABLE(schema.name('table'))}. Like {@link #table}, each returns the
     * same instance while nothing changes.
     */
    default Map<String, UnaryOperator<Table>> tableFunctions() {
        return Map.of();
    }

    /**
     * This source's share of tables in the {@code system} schema. Tables of one name have the same columns. A user sees a row
     * if its column {@code topic} or {@code table_name} has the store's name for a table that they may read in full.
     */
    default Map<String, Table> systemTables() {
        return Map.of();
    }

    /**
     * How statements write one of this source's tables. Returns the same instance while the table is the same. Throws
     * the reason if the table cannot be written, such as a schema that is not {@code writable}.
     */
    default WriteTarget writeTarget(String name) {
        throw onlyReads();
    }

    /** Calls no store until the first row comes. */
    default Writing startWriting(QueryContext context) {
        throw onlyReads();
    }

    private static SluiceException onlyReads() {
        return new SluiceException(ErrorCode.NOT_SUPPORTED, "The tables of this schema can only be read");
    }

    /** None if CREATE TABLE cannot declare this source's tables. */
    default Optional<Definer<?>> definer() {
        return Optional.empty();
    }

    /** A place of this name in the store where gateways can share their definitions. Calls no store. The caller closes it. */
    default Optional<DefinitionStore> definitionStore(String name) {
        return Optional.empty();
    }

    /**
     * How many of each thing the source holds open, such as {@code consumers}, for the gateway's metrics. The keys are
     * a few fixed words. Asks nothing of the store, and does not wait.
     */
    default Map<String, Integer> openResources() {
        return Map.of();
    }

    /** The store's own id, by which two processes can tell that they read the same one. Asks the store. */
    default Optional<String> storeId() {
        return Optional.empty();
    }

    /** Reaches the store, and returns a sentence for each thing that is wrong. */
    List<String> check();

    @Override
    void close();
}
