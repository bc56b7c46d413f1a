package io.sluice.engine.operator;

import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Settings;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The top of a query's plan where there is a Spark cluster. Each execution decides anew what goes there.
 *
 * @param tables those that the query names, to tell cheaply that it is small
 */
public record EngineChoice(Operator local, List<Table> tables, Function<Execution, Division> divide)
        implements Operator {
    /**
     * A plan with some parts on Spark.
     *
     * @param kept what has kept steps in the gateway
     */
    public record Division(Operator root, int parts, List<String> kept) {}

    /** Whether a part that reads so many rows should go to Spark. */
    public static boolean wantsSpark(Execution execution, double rowsRead) {
        return switch (execution.settings().engine()) {
            case LOCAL -> false;
            case SPARK -> true;
            case AUTO -> rowsRead > execution.state().spark().autoAboveRows();
        };
    }

    @Override
    public List<DataType> types() {
        return local.types();
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        boolean isForced = execution.settings().engine() == Settings.Engine.SPARK;
        if (local.isLookup(Set.of())) {
            return isForced
                    ? headed(new Division(local, 0, List.of("a lookup by key")), execution, demand)
                    : local.start(execution, demand);
        }
        double rows = tables.stream()
                .mapToDouble(
                        table -> (double) table.estimateRows(Constraint.ALL).orElse(0))
                .sum();
        return wantsSpark(execution, rows)
                ? headed(divide.apply(execution), execution, demand)
                : local.start(execution, demand);
    }

    private Stage headed(Division division, Execution execution, Demand demand) {
        Stage below = (division.parts == 0 ? local : division.root).start(execution, demand);
        String text = "Engine " + execution.settings().shown().get("engine") + ": "
                + (division.parts == 0 ? "nothing" : division.parts == 1 ? "1 part" : division.parts + " parts")
                + " on Spark"
                + (!division.kept.isEmpty()
                        ? ". In the gateway: " + String.join("; ", division.kept)
                        : division.parts == 0 ? ", which would spare the gateway no work" : "");
        return new Stage(() -> text, List.of(below), below::partitions);
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return local.estimateRows(execution, demand);
    }

    @Override
    public boolean isLookup(Set<Integer> equated) {
        return local.isLookup(equated);
    }
}
