package io.sluice.server.api;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.sluice.server.http.RequestBody;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A statement, and the state of the session that it is to run in. */
record QueryRequest(
        String sql,
        List<@Nullable Object> parameters,
        @Nullable String schema,
        Map<String, String> settings,
        OptionalLong limit) {
    /** Long enough to be no limit, and short enough for the one row more that tells whether it cut the result. */
    private static final long MOST_ROWS = Long.MAX_VALUE - 1;

    record Body(
            @Nullable String sql,
            @Nullable List<@Nullable Object> parameters,
            @Nullable Map<String, String> settings) {}

    static QueryRequest of(Input input, RequestBody bytes) throws IOException {
        Body body = input.isJson() ? Input.json(bytes, Body.class) : new Body(Input.text(bytes), null, null);
        if (body.sql() == null || body.sql().isBlank()) {
            throw Input.invalid("The request has no statement. Send it as the body, or as the key sql of a JSON body.");
        }
        return new QueryRequest(
                body.sql(),
                body.parameters() == null ? new ArrayList<>() : values(body.parameters()),
                input.option("schema").orElse(null),
                requireNonNullElse(body.settings(), Map.of()),
                input.option("limit").stream().mapToLong(QueryRequest::count).findAny());
    }

    private static long count(String text) {
        Long count = Longs.tryParse(text);
        if (count == null || count < 1) {
            throw Input.invalid("The option limit must be a whole number above 0");
        }
        return Math.min(count, MOST_ROWS);
    }

    private static List<@Nullable Object> values(List<?> parsed) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Object value : parsed) {
            if (value instanceof Map) {
                throw Input.invalid("A parameter cannot be a JSON object. Send it as text.");
            } else if (value instanceof List<?> list) {
                values.add(values(list));
            } else {
                values.add(value instanceof BigInteger wide ? new BigDecimal(wide) : value);
            }
        }
        return values;
    }
}
