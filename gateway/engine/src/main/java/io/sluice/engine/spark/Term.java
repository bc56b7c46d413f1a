package io.sluice.engine.spark;

import com.google.common.base.Splitter;
import io.sluice.api.type.DataType;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.Types;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;

/**
 * An expression in Spark's SQL, whose type there is {@link SparkTypes#of} its own.
 *
 * @param node for Calcite's generator, to which it is opaque, so that nothing is simplified or cast
 * @param size the number of its parts, each repeat counted
 */
public record Term(RexNode node, DataType type, int size) {
    /** What Calcite is told of every column and term. It has to be a truth value for a condition. */
    static final RelDataType ANY = Types.toCalcite(DataType.BOOLEAN);

    private static final int MAX_SIZE = 20_000;

    public Term {
        if (size > MAX_SIZE) {
            throw new Unsuitable("an expression of more than " + MAX_SIZE + " parts");
        }
    }

    public static Term column(int index, DataType type) {
        return new Term(new RexInputRef(index, ANY), type, 1);
    }

    /** The form has a {@code #} for each operand, and brings its own parentheses. */
    static Term of(DataType type, String form, Term... operands) {
        return of(type, form, List.of(operands));
    }

    static Term of(DataType type, String form, List<Term> operands) {
        return new Term(
                SluiceRexBuilder.INSTANCE.makeCall(
                        ANY, new Form(form), operands.stream().map(Term::node).toList()),
                type,
                1 + operands.stream().mapToInt(Term::size).sum());
    }

    /** So many places for operands, as a part of a form. */
    static String places(int count, String separator) {
        return String.join(separator, Collections.nCopies(count, "#"));
    }

    /** For a type that Spark holds in the same way. */
    Term as(DataType other) {
        return new Term(node, other, size);
    }

    private static final class Form extends SqlSpecialOperator {
        private static final int TIGHTEST = 200;

        Form(String form) {
            super(form, SqlKind.OTHER, TIGHTEST);
        }

        @Override
        public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
            List<String> pieces = Splitter.on('#').splitToList(getName());
            for (int index = 0; index < pieces.size(); index++) {
                writer.print(pieces.get(index));
                if (index < call.operandCount()) {
                    call.operand(index).unparse(writer, 0, 0);
                    writer.setNeedWhitespace(false);
                }
            }
            writer.setNeedWhitespace(true);
        }
    }
}
