package io.sluice.engine.write;

import org.jspecify.annotations.Nullable;

/** Where one value of a written row comes from. */
sealed interface Cell {
    /** Already in its column's type. */
    record Constant(@Nullable Object value) implements Cell {}

    record Parameter(int index) implements Cell {}

    /** A column of one of the plan's queries. */
    record Computed(int query, int column) implements Cell {}
}
