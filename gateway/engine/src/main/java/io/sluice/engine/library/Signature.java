package io.sluice.engine.library;

import com.google.common.base.Splitter;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Scalar;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One form of a function.
 *
 * @param required how many of the parameters must be given
 * @param repeats whether the last parameter takes any number of arguments
 * @param takesNulls otherwise the result is NULL if any argument is, and the code is not called
 * @param code for arguments of the given types
 */
public record Signature(
        String name,
        List<Shape> parameters,
        int required,
        boolean repeats,
        Shape result,
        Typing typing,
        boolean takesNulls,
        Function<List<DataType>, Scalar> code) {
    private static final Pattern FORM = Pattern.compile("([^(]+)\\((.*)\\) (\\w+)");

    /** Computes the type of a result. */
    public interface Typing {
        /** The constants are the values of those arguments that are literals. */
        DataType of(List<DataType> arguments, List<@Nullable Object> constants);
    }

    /** Reads a form such as {@code LPAD(text, integer, text?) text} or {@code CONCAT(printed...) text}. */
    static Signature parse(String form, Typing typing, boolean takesNulls, Function<List<DataType>, Scalar> code) {
        Matcher parts = FORM.matcher(form);
        if (!parts.matches()) {
            throw new IllegalArgumentException(form);
        }
        List<String> words = Splitter.on(", ").omitEmptyStrings().splitToList(parts.group(2));
        return new Signature(
                parts.group(1),
                words.stream().map(Signature::shape).toList(),
                (int) words.stream().filter(word -> !word.contains("?")).count(),
                parts.group(2).endsWith("..."),
                shape(parts.group(3)),
                typing,
                takesNulls,
                code);
    }

    private static Shape shape(String word) {
        return Shape.valueOf(word.replaceAll("\\W", "").toUpperCase(Locale.ROOT));
    }

    public boolean takes(int count) {
        return count >= required && (repeats || count <= parameters.size());
    }

    /** The parameters, for a message. */
    public String describe() {
        return IntStream.range(0, parameters.size())
                .mapToObj(index -> index < required
                        ? parameters.get(index).phrase()
                        : "[" + parameters.get(index).phrase() + "]")
                .collect(Collectors.joining(", ", "(", repeats ? ", ...)" : ")"));
    }

    public Shape parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }
}
