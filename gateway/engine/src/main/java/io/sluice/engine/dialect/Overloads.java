package io.sluice.engine.dialect;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.library.Signature;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A name in the library, which chooses among its forms by the types of the arguments. */
final class Overloads extends SqlFunction {
    private final List<Signature> signatures;

    Overloads(String name, List<Signature> signatures) {
        super(
                name,
                SqlKind.OTHER_FUNCTION,
                null,
                Overloads::inferUnknownTypes,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.signatures = signatures;
    }

    /** A form that needs no cast of text, or to it, comes first. */
    Optional<Match> match(List<RelDataType> arguments) {
        return Stream.of(false, true)
                .flatMap(lenient -> signatures.stream().flatMap(form -> Match.of(form, arguments, lenient).stream()))
                .findFirst();
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        List<RelDataType> types = typesOf(validator, scope, call);
        return match(types).orElseThrow(() -> mismatch(call, types)).result(call);
    }

    private static List<RelDataType> typesOf(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return call.getOperandList().stream()
                .map(operand -> validator.deriveType(scope, operand))
                .toList();
    }

    private static void inferUnknownTypes(SqlCallBinding binding, RelDataType result, RelDataType[] operands) {
        List<RelDataType> types = typesOf(binding.getValidator(), binding.getScope(), binding.getCall());
        ((Overloads) binding.getOperator())
                .match(types)
                .ifPresent(match -> Arrays.setAll(operands, index -> {
                    // No client has a type for an interval, so such a parameter is text.
                    RelDataType type = match.arguments().get(index);
                    return SqlTypeUtil.isInterval(type) && binding.getCall().operand(index) instanceof SqlDynamicParam
                            ? Types.toCalcite(DataType.VARCHAR)
                            : type;
                }));
    }

    SluiceException mismatch(SqlCall call, List<RelDataType> types) {
        String given = types.stream().limit(10).map(Types::name).collect(Collectors.joining(", "));
        boolean isNamed = Character.isLetter(getName().charAt(0));
        String forms = signatures.stream().map(Signature::describe).distinct().collect(Collectors.joining(" or "));
        return Syntax.error(
                call,
                ErrorCode.UNKNOWN_FUNCTION,
                getName().replace("$", "") + " does not take (" + given + ")" + (isNamed ? ". It takes " + forms : ""));
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        write(writer, call);
    }

    static boolean isSymbol(String name) {
        return !Character.isJavaIdentifierStart(name.charAt(0));
    }

    static void write(SqlWriter writer, SqlCall call) {
        String name = call.getOperator().getName();
        if (!isSymbol(name)) {
            SqlUtil.unparseFunctionSyntax(call.getOperator(), writer, call, false);
            return;
        }
        SqlWriter.Frame frame = writer.startList("(", ")");
        call.operand(0).unparse(writer, MDX_PRECEDENCE / 2, MDX_PRECEDENCE / 2);
        writer.sep(name);
        call.operand(1).unparse(writer, MDX_PRECEDENCE / 2, MDX_PRECEDENCE / 2);
        writer.endList(frame);
    }
}
