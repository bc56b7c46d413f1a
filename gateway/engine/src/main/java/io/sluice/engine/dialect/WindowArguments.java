package io.sluice.engine.dialect;

import com.google.common.collect.Iterables;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of the table function TUMBLE, HOP or SESSION, given by place or by name.
 *
 * @param data the name of a table, or a query
 * @param intervals in the order of their places
 */
record WindowArguments(
        SqlNode data, SqlIdentifier timeColumn, List<SqlIdentifier> keyColumns, List<SqlNode> intervals, SqlNode size) {
    private record Form(String usage, List<String> names, String optional) {}

    private static final Map<String, Form> FORMS = Map.of(
            "TUMBLE", new Form("size [, offset]", List.of("DATA", "TIMECOL", "SIZE", "OFFSET"), "OFFSET"),
            "HOP", new Form("slide, size [, offset]", List.of("DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"), "OFFSET"),
            "SESSION", new Form("[DESCRIPTOR(key, ...),] gap", List.of("DATA", "TIMECOL", "KEY", "SIZE"), "KEY"));

    static boolean isWindow(String function) {
        return FORMS.containsKey(function);
    }

    static WindowArguments of(String function, SqlCall call) {
        Form form = Objects.requireNonNull(FORMS.get(function));
        Supplier<SluiceException> misuse = () -> Syntax.error(
                call,
                ErrorCode.INVALID_QUERY,
                "Write " + function + "(TABLE name or (query), DESCRIPTOR(time column), " + form.usage
                        + "), with constant intervals");
        Map<String, SqlNode> given = byName(call, form).orElseThrow(misuse);
        SqlNode data = Objects.requireNonNull(given.get("DATA"));
        List<SqlIdentifier> keys = new ArrayList<>();
        if (function.equals("SESSION") && data.getKind() == SqlKind.SET_SEMANTICS_TABLE) {
            ((SqlCall) data).<SqlNodeList>operand(1).forEach(key -> keys.add((SqlIdentifier) key));
            data = ((SqlCall) data).operand(0);
        }
        if (given.containsKey("KEY")) {
            keys.addAll(described(given.get("KEY")).orElseThrow(misuse));
        }
        List<SqlIdentifier> times = described(given.get("TIMECOL")).orElseThrow(misuse);
        List<SqlNode> intervals = Stream.of("SLIDE", "SIZE", "OFFSET")
                .flatMap(name -> Stream.ofNullable(given.get(name)))
                .toList();
        if (!data.isA(SqlKind.QUERY)
                || times.size() != 1
                || !intervals.stream().allMatch(WindowArguments::isConstant)) {
            throw misuse.get();
        }
        return new WindowArguments(
                data.getKind() == SqlKind.EXPLICIT_TABLE ? ((SqlCall) data).operand(0) : data,
                times.get(0),
                keys,
                intervals,
                Objects.requireNonNull(given.get("SIZE")));
    }

    /** Empty unless each required argument is there once, and no unknown one. */
    private static Optional<Map<String, SqlNode>> byName(SqlCall call, Form form) {
        List<String> required =
                form.names.stream().filter(name -> !name.equals(form.optional)).toList();
        List<String> places = call.operandCount() > required.size() ? form.names : required;
        Map<String, SqlNode> given = new HashMap<>();
        for (int place = 0; place < Math.min(places.size(), call.operandCount()); place++) {
            SqlNode argument = call.operand(place);
            if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
                given.put(named.<SqlIdentifier>operand(1).getSimple().toUpperCase(Locale.ROOT), named.operand(0));
            } else {
                given.put(places.get(place), argument);
            }
        }
        return given.size() == call.operandCount() && given.keySet().equals(Set.copyOf(places))
                ? Optional.of(given)
                : Optional.empty();
    }

    private static Optional<List<SqlIdentifier>> described(@Nullable SqlNode argument) {
        return argument instanceof SqlCall call
                        && call.getOperator().getName().equalsIgnoreCase("DESCRIPTOR")
                        && call.getOperandList().stream()
                                .allMatch(name -> name instanceof SqlIdentifier id && !id.isStar())
                ? Optional.of(call.getOperandList().stream()
                        .map(SqlIdentifier.class::cast)
                        .toList())
                : Optional.empty();
    }

    private static boolean isConstant(@Nullable SqlNode node) {
        return node instanceof SqlCall call
                ? !call.getOperator().getName().toUpperCase(Locale.ROOT).startsWith("RAND")
                        && call.getOperandList().stream().allMatch(WindowArguments::isConstant)
                : !(node instanceof SqlIdentifier);
    }

    String alias() {
        return data instanceof SqlIdentifier table ? Iterables.getLast(table.names) : "data";
    }

    /** A new node each time, since the validator changes names in place. */
    SqlNode time() {
        return qualified(timeColumn);
    }

    List<SqlNode> keys() {
        return keyColumns.stream().map(this::qualified).toList();
    }

    SqlNode[] timeAndIntervals() {
        return Stream.concat(Stream.of(time()), intervals.stream()).toArray(SqlNode[]::new);
    }

    private SqlNode qualified(SqlIdentifier column) {
        return column.add(0, alias(), column.getParserPosition());
    }
}
