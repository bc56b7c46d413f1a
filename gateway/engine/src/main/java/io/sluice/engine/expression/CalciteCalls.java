package io.sluice.engine.expression;

import static org.apache.calcite.linq4j.tree.Expressions.arrayIndex;
import static org.apache.calcite.linq4j.tree.Expressions.box;
import static org.apache.calcite.linq4j.tree.Expressions.classDecl;
import static org.apache.calcite.linq4j.tree.Expressions.constant;
import static org.apache.calcite.linq4j.tree.Expressions.methodDecl;
import static org.apache.calcite.linq4j.tree.Expressions.parameter;
import static org.apache.calcite.linq4j.tree.Expressions.return_;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.engine.dialect.Conformance;
import io.sluice.engine.dialect.SluiceRexBuilder;
import io.sluice.engine.dialect.SluiceTypeFactory;
import io.sluice.engine.execution.Execution;
import java.lang.reflect.Modifier;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.EnumUtils;
import org.apache.calcite.adapter.enumerable.RexImpTable;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.ClassDeclaration;
import org.apache.calcite.linq4j.tree.ClassDeclarationFinder;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.TimeFrames;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexProgramBuilder;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassBodyEvaluator;
import org.jspecify.annotations.Nullable;

/**
 * Has Calcite compile one call. The arguments are passed in, so the source depends on the function and its types
 * alone: no text of a query becomes code, and queries that differ in their constants share a class.
 */
public final class CalciteCalls {
    /** What the generated class implements. */
    public interface Code {
        @Nullable Object apply(DataContext root, @Nullable Object[] arguments);
    }

    private static final Cache<String, Code> CLASSES =
            Caffeine.newBuilder().maximumSize(2000).build();

    private static final DataContext CONTEXT = DataContexts.of(Map.of(
            DataContext.Variable.TIME_ZONE.camelName, TimeZone.getTimeZone(ZoneOffset.UTC),
            DataContext.Variable.LOCALE.camelName, Locale.ROOT,
            DataContext.Variable.TIME_FRAME_SET.camelName, TimeFrames.CORE));

    private CalciteCalls() {}

    /** The generated code, if Calcite compiles this call. */
    public static Optional<String> sourceOf(RexCall call) {
        return !(call instanceof RexOver) && Calls.of(call) instanceof Compiled compiled
                ? Optional.of(compiled.source)
                : Optional.empty();
    }

    private record Compiled(String source, Expression expression) implements Expression {
        @Override
        public Evaluator bind(Batch batch, Execution execution) {
            return expression.bind(batch, execution);
        }
    }

    static Expression of(RexCall call) {
        List<RexNode> operands = new ArrayList<>();
        List<RexNode> places = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            if (operand instanceof RexLiteral flag && (flag.getTypeName() == SqlTypeName.SYMBOL || flag.isNull())) {
                places.add(operand);
            } else {
                places.add(new RexInputRef(operands.size(), operand.getType()));
                operands.add(operand);
            }
        }
        List<RelDataType> types = RexUtil.types(operands);
        String source = source(call.clone(call.getType(), places), types);
        Code code = CLASSES.get(source, CalciteCalls::compile);
        return new Compiled(source, Expressions.call(operands, evaluators -> row -> {
            @Nullable Object[] arguments = new Object[evaluators.length];
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = evaluators[index].evaluate(row);
            }
            return apply(call, code, arguments, types);
        }));
    }

    private static @Nullable Object apply(
            RexCall call, Code code, @Nullable Object[] arguments, List<RelDataType> types) {
        try {
            for (int index = 0; index < arguments.length; index++) {
                arguments[index] = CalciteValues.toCalcite(arguments[index], types.get(index));
            }
            return CalciteValues.fromCalcite(code.apply(CONTEXT, arguments), call.getType());
        } catch (SluiceException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SluiceException(
                    e instanceof ArithmeticException ? ErrorCode.OUT_OF_RANGE : ErrorCode.INVALID_ARGUMENT,
                    call.getOperator().getName() + " failed: " + e.getMessage(),
                    e);
        }
    }

    private static String source(RexCall call, List<RelDataType> types) {
        if (RexImpTable.INSTANCE.get(call.getOperator()) == null) {
            throw new SluiceException(
                    ErrorCode.NOT_SUPPORTED, call.getOperator().getName() + " is not supported here");
        }
        SluiceTypeFactory factory = SluiceTypeFactory.INSTANCE;
        RelDataType inputs = factory.createStructType(
                types,
                IntStream.range(0, types.size()).mapToObj(index -> "f" + index).toList());
        RexProgramBuilder program = new RexProgramBuilder(inputs, SluiceRexBuilder.INSTANCE);
        program.addProject(call, "result");
        ParameterExpression arguments = parameter(Object[].class, "arguments");
        BlockBuilder block = new BlockBuilder();
        var result = RexToLixTranslator.translateProjects(
                        program.getProgram(false),
                        factory,
                        Conformance.INSTANCE,
                        block,
                        null,
                        null,
                        DataContext.ROOT,
                        (list, index, storage) -> EnumUtils.convert(
                                arrayIndex(arguments, constant(index)), factory.getJavaClass(types.get(index))),
                        null)
                .get(0);
        block.add(return_(null, box(result)));
        // The finder moves a function's own state, such as its cache of patterns, out of the method.
        ClassDeclaration declaration = classDecl(
                        Modifier.PUBLIC,
                        "Call",
                        null,
                        List.of(),
                        List.of(methodDecl(
                                Modifier.PUBLIC,
                                Object.class,
                                "apply",
                                List.of(DataContext.ROOT, arguments),
                                block.toBlock())))
                .accept(ClassDeclarationFinder.create());
        return declaration.memberDeclarations.stream()
                .map(org.apache.calcite.linq4j.tree.Expressions::toString)
                .collect(Collectors.joining("\n"));
    }

    private static Code compile(String source) {
        ClassBodyEvaluator compiler = new ClassBodyEvaluator();
        compiler.setParentClassLoader(CalciteCalls.class.getClassLoader());
        compiler.setImplementedInterfaces(new Class<?>[] {Code.class});
        try {
            compiler.cook(source);
            return (Code) compiler.getClazz().getConstructor().newInstance();
        } catch (CompileException | ReflectiveOperationException e) {
            throw new IllegalStateException("Calcite generated code that does not compile:\n" + source, e);
        }
    }
}
