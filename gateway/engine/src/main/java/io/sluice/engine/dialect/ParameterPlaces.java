package io.sluice.engine.dialect;

import io.sluice.api.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Types the parameters of calls whose operands Calcite checks before it has inferred them. */
final class ParameterPlaces {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%", "MOD");
    private static final Set<String> WITH_OFFSET = Set.of("LAG", "LEAD", "NTH_VALUE");

    private static final Set<SqlKind> COLLECTIONS =
            Set.of(SqlKind.ARRAY_VALUE_CONSTRUCTOR, SqlKind.MAP_VALUE_CONSTRUCTOR);

    private ParameterPlaces() {}

    static void typeOperands(
            SqlCall call, Function<SqlNode, RelDataType> typeOf, BiConsumer<SqlDynamicParam, RelDataType> assign) {
        List<SqlNode> operands = call.getOperandList();
        if (call.isA(COLLECTIONS)) {
            operands.forEach(element -> typeFields(element, assign));
        }
        for (int place = 0; place < 2 && operands.size() >= 2; place++) {
            if (operands.get(place) instanceof SqlDynamicParam parameter) {
                SqlNode other = operands.get(1 - place);
                typeAt(call.getOperator().getName().toUpperCase(Locale.ROOT), place, () -> typeOf.apply(other))
                        .ifPresent(type -> assign.accept(parameter, type));
            }
        }
    }

    /** Calcite fixes the type of a collection's rows before it infers their fields. */
    private static void typeFields(SqlNode element, BiConsumer<SqlDynamicParam, RelDataType> assign) {
        for (SqlNode field :
                element.getKind() == SqlKind.ROW ? ((SqlCall) element).getOperandList() : List.<SqlNode>of()) {
            if (field instanceof SqlDynamicParam parameter) {
                assign.accept(parameter, Types.toCalcite(DataType.VARCHAR));
            }
            typeFields(field, assign);
        }
    }

    private static Optional<RelDataType> typeAt(String operator, int place, Supplier<RelDataType> other) {
        if (ARITHMETIC.contains(operator)) {
            return Optional.of(other.get()).filter(SqlTypeUtil::isNumeric);
        }
        boolean isIndex = place == 1
                && (WITH_OFFSET.contains(operator) || (operator.equals("ITEM") && SqlTypeUtil.isArray(other.get())));
        return isIndex ? Optional.of(Types.toCalcite(DataType.INTEGER)) : Optional.empty();
    }
}
