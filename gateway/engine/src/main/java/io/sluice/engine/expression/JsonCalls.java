package io.sluice.engine.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.batch.BytesVector;
import io.sluice.engine.dialect.ScalarFunction;
import io.sluice.engine.function.JsonPath;
import io.sluice.formats.json.JsonLookup;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Finds the value at a constant path of JSON, straight on a column's bytes. */
final class JsonCalls {
    private interface Search {
        @Nullable String in(JsonLookup lookup, byte[] data, int start, int end);
    }

    private JsonCalls() {}

    static @Nullable Expression of(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (!(call.getOperator() instanceof ScalarFunction function)
                || operands.size() != 2
                || !(operands.get(1) instanceof RexLiteral literal
                        && Literals.value(literal) instanceof String argument)) {
            return null;
        }
        return switch (function.getName()) {
            case "JSON", "->>" -> lookUp(operands.get(0), List.of(argument), JsonLookup::value);
            case "JSON_VALUE" ->
                JsonPath.of(argument).hasWildcard()
                        ? null
                        : lookUp(operands.get(0), JsonPath.of(argument).steps(), JsonLookup::scalar);
            default -> null;
        };
    }

    private static Expression lookUp(RexNode operand, List<?> path, Search search) {
        Expression json = Expressions.of(operand);
        return (batch, execution) -> {
            JsonLookup lookup = new JsonLookup(path);
            if (json instanceof ColumnValue column) {
                BytesVector texts = (BytesVector) column.vector(batch);
                return row -> search.in(lookup, texts.data(), texts.start(row), texts.end(row));
            }
            Evaluator texts = json.bind(batch, execution);
            return row -> {
                byte[] bytes = Objects.requireNonNullElse((String) texts.evaluate(row), "")
                        .getBytes(UTF_8);
                return search.in(lookup, bytes, 0, bytes.length);
            };
        };
    }
}
