package io.sluice.engine.plan;

import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.expression.CalciteCalls;
import io.sluice.engine.syntax.Statement;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rel2sql.RelToSqlConverter;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlDialect;
import org.apache.calcite.sql.dialect.PostgresqlSqlDialect;
import org.jspecify.annotations.Nullable;

/** The forms of EXPLAIN that show the logical plan, after its rewrites. */
final class Explanations {
    private static final SqlDialect SQL =
            new PostgresqlSqlDialect(PostgresqlSqlDialect.DEFAULT_CONTEXT.withDataTypeSystem(
                    SluiceTypeFactory.INSTANCE.getTypeSystem())) {
                @Override
                public void quoteStringLiteral(StringBuilder text, @Nullable String charsetName, String value) {
                    text.append('\'').append(value.replace("'", "''")).append('\'');
                }
            };

    private Explanations() {}

    static String of(Statement.Explain.Form form, RelNode plan) {
        return switch (form) {
            case LOGICAL -> RelOptUtil.toString(plan).replace("_UTF-8'", "'").replace(" CHARACTER SET \"UTF-8\"", "");
            case SQL ->
                new RelToSqlConverter(SQL)
                        .visitRoot(plan)
                        .asStatement()
                        .toSqlString(SQL)
                        .getSql();
            case JAVA -> java(plan);
            case STAGES, ANALYZE -> throw new IllegalArgumentException("Only an execution can show " + form);
        };
    }

    private static String java(RelNode plan) {
        Set<String> classes = new LinkedHashSet<>();
        plan.accept(new RelHomogeneousShuttle() {
            @Override
            public RelNode visit(RelNode step) {
                step.accept(new RexShuttle() {
                    @Override
                    public RexNode visitCall(RexCall call) {
                        CalciteCalls.sourceOf(call)
                                .ifPresent(source ->
                                        classes.add("// " + call.getOperator().getName() + "\n" + source));
                        return super.visitCall(call);
                    }
                });
                return super.visit(step);
            }
        });
        return classes.isEmpty()
                ? "// The query has only built-in operations, which need no generated code."
                : String.join("\n", classes);
    }
}
