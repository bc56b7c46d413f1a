package io.sluice.engine;

import io.sluice.api.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One user's settings and view of the catalog. Safe for several threads. Opening one calls no source. */
public interface Session extends AutoCloseable {
    Principal principal();

    Catalog catalog();

    /** Where a table is looked up when its name has no schema. */
    @Nullable String defaultSchema();

    void useSchema(String name);

    /** From now on, as in PostgreSQL, a name is looked up in pg_catalog first, and an unnamed column gets its name there. */
    default void followPostgres() {}

    /** As {@code SET} does. Null restores the default. */
    void set(String name, @Nullable String value);

    /** The settings that were set, as {@link #set} takes them. */
    Map<String, String> settings();

    /** Every setting with its value, PostgreSQL's too, sorted and found by its name in any case. */
    default Map<String, String> allSettings() {
        return PostgresSettings.all(settings(), Map.of(), principal().name(), defaultSchema());
    }

    /** Plans a statement without running it. Plans are cached, so executing the same text does not plan again. */
    Description describe(String sql);

    /**
     * For a client that states the types of parameters, by their indexes. Those count where the statement cannot be
     * planned without them, or they change the types of its result. Elsewhere a value is fitted to its place.
     */
    default Description describe(String sql, Map<Integer, DataType> statedTypes, Consumer<Query> beforePlanning) {
        return describe(sql);
    }

    /**
     * Plans a statement and starts it, or runs it to its end if it has no result. The engine converts each parameter to the type of its place, or refuses it.
     *
     * @param parameters each is null, a {@code Boolean}, a {@code Byte}, {@code Short}, {@code Integer}, {@code Long},
     *     {@code Float}, {@code Double} or {@code BigDecimal}, a {@code String}, a {@code byte[]}, a {@code LocalDate},
     *     {@code LocalTime} or {@code LocalDateTime}, or a {@code List} of these
     * @param maxRows the result ends after this many rows
     */
    default Query execute(String sql, List<@Nullable Object> parameters, OptionalLong maxRows) {
        return execute(sql, parameters, maxRows, query -> {});
    }

    /** Also hands the query over before it is planned, so that another thread can close it meanwhile. */
    Query execute(String sql, List<@Nullable Object> parameters, OptionalLong maxRows, Consumer<Query> beforePlanning);

    /** With types as {@link #describe(String, Map, Consumer)} takes them. */
    default Query execute(
            String sql,
            List<@Nullable Object> parameters,
            Map<Integer, DataType> statedTypes,
            OptionalLong maxRows,
            Consumer<Query> beforePlanning) {
        return execute(sql, parameters, maxRows, beforePlanning);
    }

    /**
     * Runs statements that have no result, in order and up to the first failure. If their store can, those that write rows
     * are all or nothing. Returns once they are durable.
     */
    BatchOutcome executeBatch(List<BatchEntry> entries, Consumer<Query> beforePlanning);

    /** Grows with each statement that has, or may have, changed what is stored. */
    long writesSoFar();

    /** Cancels the session's queries. */
    @Override
    void close();
}
