package io.sluice.tests.fuzz;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Casts;
import io.sluice.engine.function.DateTemplate;
import io.sluice.engine.function.Interval;
import io.sluice.engine.function.JsonPath;
import io.sluice.engine.function.LikePattern;
import io.sluice.engine.function.NumberTemplate;
import io.sluice.formats.IsoTimes;
import io.sluice.formats.NumberText;
import io.sluice.formats.TextValues;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Numbers, times, type names, and the little languages of SQL's functions. */
final class TextChecks {
    static final List<DataType> SCALARS = Stream.of(
                    "BOOLEAN",
                    "TINYINT",
                    "SMALLINT",
                    "INTEGER",
                    "BIGINT",
                    "REAL",
                    "DOUBLE",
                    "DECIMAL(10,2)",
                    "DECIMAL(60,20)",
                    "VARCHAR",
                    "VARBINARY",
                    "DATE",
                    "TIME",
                    "TIMESTAMP")
            .map(DataType::parse)
            .toList();

    private TextChecks() {}

    /** What Sluice reads as a number or a time, the JDK reads as the same. */
    static void scalar(byte[] input) {
        String text = new String(input, UTF_8);
        NumberText number = new NumberText();
        for (DataType type : SCALARS) {
            VectorBuilder builder = VectorBuilder.of(type, 1);
            verify(new TextValues().append(input, 0, input.length, builder) == (builder.size() == 1));
            builder.truncate(0);
            boolean exact = type.isInteger() || type.kind() == DataType.Kind.DECIMAL;
            if ((exact || type.equals(DataType.DOUBLE))
                    && number.parse(input, 0, input.length)
                    && number.appendTo(builder)) {
                Object value = builder.build().get(0);
                verify(
                        exact ? isExactly(text, value) : (double) value == Double.parseDouble(text),
                        "%s is read as %s",
                        text,
                        value);
            }
            refusedOrDone(() -> Casts.cast(text, DataType.VARCHAR, type));
        }
        long millis = IsoTimes.millis(input, 0, input.length);
        if (millis != IsoTimes.NONE) {
            String iso = input.length == IsoTimes.DATE_LENGTH ? text + "T00:00" : text.replace(' ', 'T');
            Instant expected = OffsetDateTime.parse(iso.substring(10).matches(".*[Zz+-].*") ? iso : iso + "Z")
                    .toInstant();
            verify(millis == expected.toEpochMilli(), "%s is read as %s", text, millis);
        }
    }

    private static boolean isExactly(String text, Object value) {
        BigDecimal read = new BigDecimal(value.toString());
        // A zero can have an exponent that BigDecimal cannot.
        return read.signum() == 0 ? text.matches("[-+0.]*([eE].*)?") : read.compareTo(new BigDecimal(text)) == 0;
    }

    static void type(byte[] input) {
        DataType type;
        try {
            type = DataType.parse(new String(input, UTF_8));
        } catch (IllegalArgumentException refused) {
            return;
        }
        verify(DataType.parse(type.toString()).equals(type), "%s does not read back", type);
    }

    /** The first line is a pattern, path or template, and the rest is what it is applied to. */
    static void function(byte[] input) {
        List<String> lines = Splitter.on('\n').limit(2).splitToList(new String(input, UTF_8));
        String pattern = lines.get(0);
        String text = lines.get(lines.size() - 1);
        refusedOrDone(() -> new LikePattern(pattern, "\\").matches(text));
        verify(new LikePattern(pattern, "").matches(text) == isLike(pattern, text), "LIKE differs");
        refusedOrDone(() -> JsonPath.of(pattern).exists(text));
        refusedOrDone(() -> JsonPath.of(pattern).value(text));
        refusedOrDone(() -> JsonPath.of(pattern).query(text));
        refusedOrDone(() -> JsonPath.of(pattern).all(text));
        refusedOrDone(() -> DateTemplate.of(pattern).format(text.hashCode() * 100_003L));
        refusedOrDone(() -> DateTemplate.of(pattern).parse(text));
        refusedOrDone(() -> NumberTemplate.format(text.hashCode() / 64.0, DataType.DOUBLE, pattern));
        refusedOrDone(() -> Interval.parse(pattern).format());
    }

    private static boolean isLike(String pattern, String text) {
        int[] points = text.codePoints().toArray();
        BitSet ends = new BitSet();
        ends.set(0);
        for (int symbol : pattern.codePoints().toArray()) {
            BitSet next = new BitSet();
            if (symbol == '%' && !ends.isEmpty()) {
                next.set(ends.nextSetBit(0), points.length + 1);
            } else {
                ends.stream()
                        .filter(end -> end < points.length && (symbol == '_' || symbol == points[end]))
                        .forEach(end -> next.set(end + 1));
            }
            ends = next;
        }
        return ends.get(points.length);
    }

    static void refusedOrDone(Runnable work) {
        try {
            work.run();
        } catch (SluiceException refused) {
            if (refused.code() == ErrorCode.INTERNAL) {
                throw refused;
            }
        }
    }
}
