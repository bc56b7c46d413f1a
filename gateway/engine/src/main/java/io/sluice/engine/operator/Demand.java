package io.sluice.engine.operator;

import io.sluice.api.scan.ValueSet;
import io.sluice.engine.execution.Ordering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;

/**
 * Which rows an operator's reader needs. An operator may return more, so it may ignore this, unless it has said that it
 * delivers the order.
 *
 * @param values by column; rows with other values are not needed
 * @param limit only this many of the rows with those values are needed: the first in the order, or any
 */
public record Demand(Map<Integer, ValueSet> values, List<Ordering> order, OptionalLong limit) {
    public static final Demand ALL = new Demand(Map.of(), List.of(), OptionalLong.empty());

    Demand and(Map<Integer, ValueSet> more) {
        Map<Integer, ValueSet> all = new HashMap<>(values);
        more.forEach((column, set) -> all.merge(column, set, ValueSet::intersect));
        return new Demand(all, order, limit);
    }

    Demand withoutLimit() {
        return new Demand(values, order, OptionalLong.empty());
    }

    /** This demand on an input, where the function gives each column's place, or -1. What has no place is dropped. */
    Demand through(IntUnaryOperator place) {
        Demand result = new Demand(Map.of(), Ordering.through(order, place).orElse(List.of()), limit);
        boolean whole = result.order.size() == order.size();
        for (Map.Entry<Integer, ValueSet> entry : values.entrySet()) {
            int column = place.applyAsInt(entry.getKey());
            whole &= column >= 0;
            result = column >= 0 ? result.and(Map.of(column, entry.getValue())) : result;
        }
        return whole ? result : result.withoutLimit();
    }
}
