package io.sluice.engine.plan;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.NameMatcher;
import io.sluice.engine.dialect.Operators;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;

/** Gives the validator's errors their codes. Calcite tells them apart by their text alone. */
final class ValidationErrors {
    private static final Pattern UNKNOWN_COLUMN = Pattern.compile(
            "(?:Column|Unknown identifier|Unknown field|Table) '(?:[^']*\\.)?([^']*)'(?: not found.*)?");

    private static final Pattern UNKNOWN_FUNCTION = Pattern.compile("No match found for function signature ([^(]*).*");

    private ValidationErrors() {}

    static SluiceException translate(CalciteContextException e, List<String> columns) {
        String message = String.valueOf(
                        Objects.requireNonNullElse(e.getCause(), e).getMessage())
                .lines()
                .findFirst()
                .orElse("");
        String placed = at(e.getPosLine(), e.getPosColumn()) + message;
        Matcher column = UNKNOWN_COLUMN.matcher(message);
        if (column.matches()) {
            String name = column.group(1);
            String nearest = NameMatcher.suggest(columns, name);
            boolean quoted = e.getEndPosColumn() - e.getPosColumn() == name.length() + 1;
            return new SluiceException(
                    ErrorCode.UNKNOWN_COLUMN,
                    placed
                            + nearest
                            + (quoted
                                    ? (nearest.isEmpty() ? "." : "") + " Text goes in single quotes: '" + name + "'"
                                    : ""),
                    e);
        }
        Matcher function = UNKNOWN_FUNCTION.matcher(message);
        if (function.matches()) {
            return new SluiceException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    placed
                            + NameMatcher.suggest(Operators.functionNames(), function.group(1))
                                    .replace("\"", ""),
                    e);
        }
        ErrorCode code = message.endsWith("is ambiguous") ? ErrorCode.AMBIGUOUS_NAME : ErrorCode.INVALID_QUERY;
        return new SluiceException(code, placed, e);
    }

    static String at(int line, int column) {
        return "At line " + line + ", column " + column + ": ";
    }
}
