package io.sluice.engine.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.batch.BytesVector;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.Operators;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import io.sluice.formats.json.JsonLookup;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** JSON, and JSON_VALUE with a plain constant path, straight on a column's bytes. */
final class JsonCalls {
    private static final Pattern STEP = Pattern.compile("\\.([\\p{L}\\p{N}_]+)|\\[([0-9]{1,9})]");
    private static final Pattern PLAIN_PATH =
            Pattern.compile("(?:(?:lax|strict) +)?\\$(?:" + STEP.pattern() + "){0,100}");

    private interface Search {
        @Nullable String in(JsonLookup lookup, byte[] data, int start, int end);
    }

    private JsonCalls() {}

    static @Nullable Expression of(RexCall call) {
        List<RexNode> operands = call.getOperands();
        boolean isValue = call.getOperator().equals(SqlStdOperatorTable.JSON_VALUE);
        if (isValue && !SqlTypeUtil.isCharacter(call.getType())) {
            // Calcite would cast the Java object, and so fail on "7" RETURNING INTEGER.
            RexNode text = call.clone(Types.toCalcite(DataType.VARCHAR), operands);
            return Expressions.of(SluiceRexBuilder.INSTANCE.makeAbstractCast(call.getType(), text, false));
        }
        if (operands.size() != 2
                || !(isValue || call.getOperator().equals(Operators.JSON))
                || !SqlTypeUtil.isCharacter(operands.get(0).getType())
                || !(operands.get(1) instanceof RexLiteral literal
                        && Literals.value(literal) instanceof String argument)) {
            return null;
        }
        if (!isValue) {
            return lookUp(operands.get(0), List.of(argument), JsonLookup::value);
        }
        return PLAIN_PATH.matcher(argument).matches()
                ? lookUp(operands.get(0), steps(argument), JsonLookup::scalar)
                : null;
    }

    private static List<Object> steps(String path) {
        return STEP.matcher(path)
                .results()
                .<Object>map(step -> step.group(1) != null ? step.group(1) : Integer.valueOf(step.group(2)))
                .toList();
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
