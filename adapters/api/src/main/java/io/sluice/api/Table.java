package io.sluice.api;

import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A table with fixed columns. It fixes no moment in time: each execution asks for its own splits. */
public interface Table {
    /** In the order that {@code *} shows them. Names are distinct, though they may differ by case alone. */
    List<Column> columns();

    /** Whether the column can repeat what other columns hold. A grant that hides any column then gives it only by name. */
    default boolean isRaw(Column column) {
        return !column.isVisible();
    }

    /** The columns by which the store finds a row without a scan. */
    default List<String> primaryKey() {
        return List.of();
    }

    /** Columns in which no two rows are equal, or none. Clients are told that these are the table's key. */
    default List<String> uniqueKey() {
        return primaryKey();
    }

    /**
     * This table with a hidden column for each of a statement's identifiers that it can read although it did not list
     * them. Returns this instance when there is none.
     */
    default Table withColumnsNamed(Set<String> identifiers) {
        return this;
    }

    /**
     * The entry under the schema's {@code tables} that gives this table with these columns, as maps, lists and text. It
     * holds no credentials. Empty if the table cannot be declared. See {@link Declaration}.
     */
    default Map<String, Object> declaration() {
        return Map.of();
    }

    /** For another process, such as a Spark executor. None if only this one can read the table. Asks nothing of the store. */
    default Optional<Blueprint> blueprint() {
        return Optional.empty();
    }

    /** This table with the lessons of a {@link #blueprint} in place of what it has found out itself. */
    default Table taught(Serializable lessons) {
        return this;
    }

    /** A guess for the planner, which is never used as an answer. Cheap, or cached. */
    default OptionalLong estimateRows(Constraint constraint) {
        return OptionalLong.empty();
    }

    /**
     * Whether the readers return no row outside a constraint on these columns. Otherwise they may return a superset,
     * and are given no limit.
     */
    default boolean enforces(Constraint constraint) {
        return constraint.isAll();
    }

    /** Whether, asked for this order, the splits read one after another return their rows in it. */
    default boolean canOrderBy(List<SortKey> order) {
        return false;
    }

    /**
     * Whether, given one value for each column of the primary key, no call to this table or its readers waits much over
     * 100 ms, whatever the store does. Such a lookup starts on the client's own thread, which is quicker.
     */
    default boolean looksUpPromptly() {
        return false;
    }

    /** Whether rows are only ever added, so that {@code SELECT STREAM} can {@link #follow} them. */
    default boolean isLog() {
        return false;
    }

    /**
     * Fixes where a stream of a log begins. Each partition begins at the earliest row that one of the starts allows, and
     * a start that constrains no {@link #isPosition position} stands for the log's end. The request's constraint has no
     * say in that, since it can come from a row filter. The reader that {@link #open} gives for this split hands over
     * each row as it comes. It need not end, and it fails rather than leave rows out.
     */
    default Split follow(ScanRequest request, Set<Constraint> starts, QueryContext context) {
        throw new SluiceException(ErrorCode.NOT_SUPPORTED, "The table is no log, so it cannot be followed");
    }

    /** Whether a bound on this column of a log, such as an offset or a time, says where a stream begins. */
    default boolean isPosition(Column column) {
        return false;
    }

    /** Whether this column tells apart the parts of a log, each of which can have a start of its own. */
    default boolean isPartition(Column column) {
        return false;
    }

    /** Cuts the scan into parts that can be read in parallel. Called when the query starts. */
    List<Split> splits(ScanRequest request, QueryContext context);

    /** Opens one of the splits of the same request. Several are read at once, each by one thread. */
    SplitReader open(Split split, ScanRequest request, QueryContext context);
}
