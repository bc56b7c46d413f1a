package io.sluice.api.write;

import io.sluice.api.Column;
import io.sluice.api.Table;
import java.util.List;
import java.util.Set;

/** A table as statements write it. Like the table, it has fixed columns and fixes no moment in time. */
public interface WriteTarget {
    /** Those that a statement can name. An INSERT with no column list fills the DATA ones, in this order. */
    List<Column> columns();

    /** With one more for each of the names that it can write although it did not list them. */
    default List<Column> columnsWith(Set<String> names) {
        return columns();
    }

    /** Refuses what the table cannot take, such as a kind or a missing key column, with the reason. Writes nothing. */
    void check(WriteKind kind, List<Column> columns);

    /** What UPDATE and DELETE choose from: the table's columns and the {@link #identity}. Always the same instance. */
    Table rows();

    /** The hidden columns of {@link #rows} by which a chosen row is found again, or found to have changed. */
    List<Column> identity();
}
