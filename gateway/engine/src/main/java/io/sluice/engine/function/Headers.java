package io.sluice.engine.function;

import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a list of names and values, such as a record's headers. */
public final class Headers {
    private Headers() {}

    public static @Nullable String last(List<?> headers, String name) {
        for (Object header : Lists.reverse(headers)) {
            if (!(header instanceof List<?> pair) || pair.size() != 2) {
                throw new SluiceException(ErrorCode.INVALID_ARGUMENT, "The first argument of HEADER must be _headers");
            }
            if (name.equals(pair.get(0))) {
                Object value = pair.get(1);
                return value == null ? null : value instanceof Binary bytes ? Casts.utf8(bytes) : value.toString();
            }
        }
        return null;
    }
}
