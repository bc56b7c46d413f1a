package io.sluice.engine.expression;

import io.sluice.api.type.Binary;
import io.sluice.engine.dialect.Types;
import io.sluice.engine.function.Numbers;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;
import org.jspecify.annotations.Nullable;

/** The values of Calcite's literals. */
public final class Literals {
    private Literals() {}

    public static @Nullable Object value(RexLiteral literal) {
        Object value = literal.getValueAs(Comparable.class);
        if (value == null) {
            return null;
        }
        return value instanceof Number ? Numbers.convert(bound(value), Types.of(literal.getType())) : bound(value);
    }

    /** A number stays a decimal or a double, since the bound of a range need not fit any type. */
    static Object bound(Object value) {
        if (value instanceof NlsString text) {
            return text.getValue();
        }
        if (value instanceof ByteString bytes) {
            return new Binary(bytes.getBytes());
        }
        if (value instanceof DateString date) {
            return (long) date.getDaysSinceEpoch();
        }
        if (value instanceof TimeString time) {
            return (long) time.getMillisOfDay();
        }
        if (value instanceof TimestampString timestamp) {
            return timestamp.getMillisSinceEpoch();
        }
        if (value instanceof List<?> parts) {
            List<@Nullable Object> values = new ArrayList<>();
            parts.forEach(part -> values.add(value((RexLiteral) part)));
            return values;
        }
        return value;
    }
}
