package io.sluice.engine;

import io.sluice.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function that an operator adds. Several may share a name if their parameters differ.
 *
 * @param code is called by many threads at once, and gives the same result for the same arguments
 */
public record UserFunction(String name, List<DataType> parameters, DataType result, Code code) {
    /** Takes and returns values as {@link DataType} describes them, NULL included. */
    public interface Code {
        @Nullable Object apply(List<@Nullable Object> arguments);
    }

    public UserFunction {
        parameters = List.copyOf(parameters);
    }
}
