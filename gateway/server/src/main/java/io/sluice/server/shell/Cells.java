package io.sluice.server.shell;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.text.DateFormat;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads JDBC values and turns them into text without loss. */
final class Cells {
    static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private Cells() {}

    /** A boolean, a number, a string, bytes, or a list of these. */
    static @Nullable Object read(ResultSet rows, int column, int type) throws SQLException {
        return switch (type) {
            // Through java.sql.Timestamp, a time in the hour that daylight saving skips would move.
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> rows.getString(column);
            case Types.ARRAY -> elements(rows.getArray(column));
            default -> rows.getObject(column);
        };
    }

    private static @Nullable List<@Nullable Object> elements(@Nullable Array array) throws SQLException {
        if (array == null) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        int type = array.getBaseType();
        DateFormat times = new SimpleDateFormat(
                type == Types.DATE ? "yyyy-MM-dd" : type == Types.TIME ? "HH:mm:ss.SSS" : "yyyy-MM-dd HH:mm:ss.SSS",
                Locale.ROOT);
        for (Object element : (Object[]) array.getArray()) {
            elements.add(element instanceof Date time ? times.format(time) : element);
        }
        return elements;
    }

    static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof List) {
            return json(value);
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
    }

    static String json(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
