package io.sluice.engine.spark;

import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.function.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The calls of one grouping, of which only those are suitable whose result does not depend on the order of the rows. */
public final class Aggregates {
    private final int keyCount;
    private final List<Term> inputs;
    private final List<SparkSql.Call> calls = new ArrayList<>();

    public Aggregates(List<Term> keys) {
        this.keyCount = keys.size();
        this.inputs = new ArrayList<>(keys);
    }

    /** Adds a call, and returns its result as a term over the grouped rows. */
    public Term add(AggregateCall call, List<Term> arguments, @Nullable Term filter) {
        DataType type = Types.of(call.getType());
        SqlKind kind = call.getAggregation().getKind();
        if (call.distinctKeys != null
                || !call.getCollation().getFieldCollations().isEmpty()) {
            throw new Unsuitable("an ordered aggregate");
        }
        return switch (kind) {
            case COUNT -> add(SqlStdOperatorTable.COUNT, call, arguments, filter);
            case MIN -> add(SqlStdOperatorTable.MIN, call, List.of(SparkTypes.cast(arguments.get(0), type)), filter);
            case MAX -> add(SqlStdOperatorTable.MAX, call, List.of(SparkTypes.cast(arguments.get(0), type)), filter);
            case SUM, SUM0 -> {
                if (!Numbers.isExact(type)) {
                    throw new Unsuitable("a sum of " + type.kind());
                }
                Term sum = sum(call, arguments.get(0), filter);
                Term whole = kind == SqlKind.SUM ? sum : Term.of(type, "coalesce(#, 0)", sum);
                yield type.isInteger() ? SparkTypes.narrowed(whole, type) : SparkTypes.castTo(whole, type);
            }
            default -> throw new Unsuitable(call.getAggregation().getName());
        };
    }

    private Term sum(AggregateCall call, Term value, @Nullable Term filter) {
        DataType type = Types.of(call.getType());
        if (type.isInteger()) {
            return add(SqlStdOperatorTable.SUM, call, List.of(SparkTypes.cast(value, DataType.BIGINT)), filter);
        }
        if (!value.type().isInteger() || call.isDistinct()) {
            // Spark would leave room for only ten more digits.
            DataType wide = DataType.decimal(Math.max(SparkTypes.MAX_DIGITS, type.precision()), type.scale());
            return add(SqlStdOperatorTable.SUM, call, List.of(SparkTypes.cast(value, wide)), filter);
        }
        // Wide decimals are slow in Spark. The sum of each third of the bits fits a long for a trillion rows.
        List<Term> thirds = new ArrayList<>();
        for (String bits : List.of("shiftright(#, 42)", "(shiftright(#, 21) & 2097151L)", "(# & 2097151L)")) {
            thirds.add(add(SqlStdOperatorTable.SUM, call, List.of(Term.of(DataType.BIGINT, bits, value)), filter));
        }
        return Term.of(type, "((CAST(# AS DECIMAL(38,0)) * 2097152 + #) * 2097152 + #)", thirds);
    }

    private Term add(SqlAggFunction function, AggregateCall call, List<Term> arguments, @Nullable Term filter) {
        int first = inputs.size();
        for (Term argument : arguments.isEmpty() && filter != null ? List.of(Terms.all(List.of())) : arguments) {
            inputs.add(filter == null ? argument : Term.of(argument.type(), "if(#, #, NULL)", filter, argument));
        }
        calls.add(new SparkSql.Call(
                function,
                call.isDistinct(),
                IntStream.range(first, inputs.size()).boxed().toList()));
        return Term.column(keyCount + calls.size() - 1, Types.of(call.getType()));
    }

    /** The keys, and then the results. */
    public SparkSql.Step over(SparkSql.Step input, SparkSql sql) {
        return sql.aggregate(
                sql.select(input, List.of(), inputs),
                keyCount,
                calls.isEmpty() && keyCount == 0
                        ? List.of(new SparkSql.Call(SqlStdOperatorTable.COUNT, false, List.of()))
                        : calls);
    }
}
