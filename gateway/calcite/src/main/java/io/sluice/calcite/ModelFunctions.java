package io.sluice.calcite;

import com.google.common.primitives.Primitives;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.engine.UserFunction;
import io.sluice.engine.dialect.Types;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.linq4j.function.SemiStrict;
import org.apache.calcite.linq4j.function.Strict;
import org.apache.calcite.model.JsonFunction;
import org.apache.calcite.model.ModelHandler;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.jspecify.annotations.Nullable;

/** The scalar functions of a model as Sluice's. The model's views can also call its other functions. */
final class ModelFunctions {
    /** How a Java class stands for a SQL type. */
    private record Mapping(DataType type, UnaryOperator<Object> toJava, UnaryOperator<Object> toSql) {
        Mapping(DataType type, UnaryOperator<Object> toJava) {
            this(type, toJava, UnaryOperator.identity());
        }
    }

    private static final Map<Class<?>, Mapping> MAPPINGS = Map.ofEntries(
            Map.entry(Boolean.class, new Mapping(DataType.BOOLEAN, value -> value)),
            Map.entry(Byte.class, new Mapping(DataType.TINYINT, value -> ((Long) value).byteValue())),
            Map.entry(Short.class, new Mapping(DataType.SMALLINT, value -> ((Long) value).shortValue())),
            Map.entry(Integer.class, new Mapping(DataType.INTEGER, value -> ((Long) value).intValue())),
            Map.entry(Long.class, new Mapping(DataType.BIGINT, value -> value)),
            Map.entry(Float.class, new Mapping(DataType.REAL, value -> ((Double) value).floatValue())),
            Map.entry(Double.class, new Mapping(DataType.DOUBLE, value -> value)),
            Map.entry(BigDecimal.class, new Mapping(Types.ANY_DECIMAL, value -> value)),
            Map.entry(String.class, new Mapping(DataType.VARCHAR, value -> value)),
            Map.entry(
                    byte[].class,
                    new Mapping(
                            DataType.VARBINARY,
                            value -> ((Binary) value).bytes().clone(),
                            value -> new Binary((byte[]) value))),
            Map.entry(
                    ByteString.class,
                    new Mapping(
                            DataType.VARBINARY,
                            value -> new ByteString(((Binary) value).bytes()),
                            value -> new Binary(((ByteString) value).getBytes()))),
            Map.entry(
                    Date.class,
                    new Mapping(DataType.DATE, value -> SqlFunctions.internalToDate(((Long) value).intValue()), value ->
                            (long) SqlFunctions.toInt((Date) value))),
            Map.entry(
                    Time.class,
                    new Mapping(DataType.TIME, value -> SqlFunctions.internalToTime(((Long) value).intValue()), value ->
                            (long) SqlFunctions.toInt((Time) value))),
            Map.entry(
                    Timestamp.class,
                    new Mapping(
                            DataType.TIMESTAMP,
                            value -> SqlFunctions.internalToTimestamp((long) value),
                            value -> SqlFunctions.toLong((Timestamp) value))));

    private ModelFunctions() {}

    static List<UserFunction> of(List<JsonFunction> declared) {
        SchemaPlus schema = CalciteSchema.createRootSchema(false, false).plus();
        declared.forEach(function -> ModelHandler.addFunctions(
                schema, function.name, List.of(), function.className, function.methodName, false));
        List<UserFunction> functions = new ArrayList<>();
        for (String name : schema.getFunctionNames()) {
            for (var function : schema.getFunctions(name)) {
                if (function instanceof ScalarFunctionImpl scalar) {
                    of(name, scalar.method).ifPresent(functions::add);
                }
            }
        }
        return List.copyOf(functions);
    }

    private static Optional<UserFunction> of(String name, Method method) {
        List<Class<?>> classes = List.of(method.getParameterTypes());
        List<Mapping> parameters = classes.stream()
                .flatMap(type -> Stream.ofNullable(MAPPINGS.get(Primitives.wrap(type))))
                .toList();
        Mapping result = MAPPINGS.get(Primitives.wrap(method.getReturnType()));
        if (result == null || parameters.size() < classes.size()) {
            return Optional.empty();
        }
        boolean isStrict = Stream.of(method, method.getDeclaringClass())
                .anyMatch(code -> code.isAnnotationPresent(Strict.class) || code.isAnnotationPresent(SemiStrict.class));
        // Calcite gives each statement its own instance, so such classes need not be safe for threads.
        @SuppressWarnings("ThreadLocalUsage") // There is one for each function, which lasts as long as the gateway.
        ThreadLocal<@Nullable Object> instances = new ThreadLocal<>();
        UserFunction.Code code = arguments -> {
            @Nullable Object[] values = new Object[parameters.size()];
            for (int index = 0; index < values.length; index++) {
                Object argument = arguments.get(index);
                if (argument == null && (isStrict || classes.get(index).isPrimitive())) {
                    return null;
                }
                values[index] =
                        argument == null ? null : parameters.get(index).toJava().apply(argument);
            }
            Object value = invoke(name, method, instances, values);
            return value == null ? null : result.toSql().apply(value);
        };
        return Optional.of(
                new UserFunction(name, parameters.stream().map(Mapping::type).toList(), result.type(), code));
    }

    private static @Nullable Object invoke(
            String name, Method method, ThreadLocal<@Nullable Object> instances, @Nullable Object[] values) {
        try {
            if (!Modifier.isStatic(method.getModifiers()) && instances.get() == null) {
                instances.set(method.getDeclaringClass().getConstructor().newInstance());
            }
            return method.invoke(instances.get(), values);
        } catch (ReflectiveOperationException failure) {
            Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            throw new SluiceException(ErrorCode.INVALID_ARGUMENT, name + " failed: " + cause, cause);
        }
    }
}
