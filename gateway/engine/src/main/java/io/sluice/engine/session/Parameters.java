package io.sluice.engine.session;

import com.google.common.collect.Maps;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.PostgresType;
import io.sluice.engine.dialect.GivenValue;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.Numbers;
import io.sluice.engine.function.Values;
import io.sluice.engine.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A statement's parameter values, in the types that they are planned with. A value takes the type of its place if that
 * changes nothing, and otherwise keeps its own: {@code n > ?} with 1.5 compares with 1.5.
 */
record Parameters(List<@Nullable Object> values, Map<Integer, DataType> ownTypes) {

    static Parameters of(List<@Nullable Object> given, List<DataType> places) {
        if (given.size() != places.size()) {
            throw new SluiceException(
                    ErrorCode.WRONG_PARAMETERS,
                    "The statement has " + places.size() + " parameters, but " + given.size() + " values were given");
        }
        List<@Nullable Object> values = new ArrayList<>();
        Map<Integer, DataType> ownTypes = new HashMap<>();
        for (int index = 0; index < places.size(); index++) {
            Object value = given.get(index);
            GivenValue fitted = value == null ? null : fit(GivenValue.of(value), places.get(index));
            values.add(fitted == null ? null : fitted.value());
            if (fitted != null && !fitted.type().equals(places.get(index))) {
                ownTypes.put(index, fitted.type());
            }
        }
        return new Parameters(values, ownTypes);
    }

    /** Plans with the types of the parameters' places if that will do, and adds to {@code used} those that it had to set. */
    static Optional<Plan> plan(
            Function<Map<Integer, DataType>, Optional<Plan>> planner,
            List<@Nullable Object> given,
            Map<Integer, DataType> stated,
            Map<Integer, DataType> used) {
        Optional<Plan> plain;
        try {
            plain = planner.apply(Map.of());
        } catch (SluiceException failure) {
            if (failure.code() != ErrorCode.INVALID_QUERY || (given.isEmpty() && stated.isEmpty())) {
                throw failure;
            }
            // The values can say what their places do not.
            used.putAll(typesOf(given));
            used.putAll(stated);
            return planner.apply(Map.copyOf(used));
        }
        if (stated.isEmpty() || plain.isEmpty()) {
            return plain;
        }
        List<DataType> places = plain.get().description().parameters();
        Map<Integer, DataType> differing = Map.copyOf(Maps.filterEntries(
                stated,
                entry -> entry.getKey() < places.size()
                        && entry.getValue().kind() != DataType.Kind.VARCHAR
                        && entry.getValue().kind() != places.get(entry.getKey()).kind()));
        try {
            Plan typed =
                    differing.isEmpty() ? plain.get() : planner.apply(differing).orElseThrow();
            if (!resultTypes(typed).equals(resultTypes(plain.get()))) {
                used.putAll(differing);
                return Optional.of(typed);
            }
        } catch (SluiceException failure) {
            // A value may still fit its place, as a small BIGINT does where only an INTEGER can stand.
            if (failure.code() != ErrorCode.INVALID_QUERY && failure.code() != ErrorCode.UNKNOWN_FUNCTION) {
                throw failure;
            }
        }
        return plain;
    }

    private static List<PostgresType> resultTypes(Plan plan) {
        return plan.description().columns().stream()
                .map(column -> PostgresType.of(column.type()))
                .toList();
    }

    /** Text and NULL are left to their places, as a literal is. */
    private static Map<Integer, DataType> typesOf(List<@Nullable Object> given) {
        Map<Integer, DataType> types = new HashMap<>();
        for (int index = 0; index < given.size(); index++) {
            Object value = given.get(index);
            if (value != null && !(value instanceof String)) {
                types.put(index, GivenValue.of(value).type());
            }
        }
        return types;
    }

    private static GivenValue fit(GivenValue given, DataType place) {
        if (given.value() instanceof String text && Numbers.isNumeric(place)) {
            // The cast only refuses what is not a number. The digits come from the text.
            Casts.cast(text, given.type(), DataType.DOUBLE);
            return fit(GivenValue.of(Numbers.parse(text)), place);
        }
        if (given.value() instanceof String
                || (given.value() instanceof List<?> && place.kind() == DataType.Kind.ARRAY)) {
            return given.castTo(place);
        }
        // As an integer, 2.0 would turn a division into one of whole numbers.
        boolean hasFraction = !Numbers.isExact(given.type()) || given.type().scale() > 0;
        if (!Numbers.isNumeric(given.type()) || !Numbers.isNumeric(place) || (hasFraction && place.isInteger())) {
            return given;
        }
        try {
            GivenValue converted = given.castTo(place);
            return Values.compare(converted.value(), given.value()) == 0 ? converted : given;
        } catch (SluiceException outOfRange) {
            return given;
        }
    }
}
