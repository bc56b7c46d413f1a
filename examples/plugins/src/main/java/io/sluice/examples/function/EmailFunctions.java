package io.sluice.examples.function;

import io.sluice.api.type.DataType;
import io.sluice.engine.FunctionLibrary;
import io.sluice.engine.UserFunction;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code EMAIL_DOMAIN('Ann@Example.org')} is {@code 'example.org'}. */
public final class EmailFunctions implements FunctionLibrary {
    @Override
    public List<UserFunction> functions() {
        return List.of(new UserFunction(
                "EMAIL_DOMAIN",
                List.of(DataType.VARCHAR),
                DataType.VARCHAR,
                arguments -> domain((String) arguments.get(0))));
    }

    private static @Nullable String domain(@Nullable String address) {
        if (address == null || !address.contains("@")) {
            return null;
        }
        return address.substring(address.lastIndexOf('@') + 1).toLowerCase(Locale.ROOT);
    }
}
