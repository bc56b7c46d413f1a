package io.sluice.jdbc;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.avatica.proto.Common.Rep;
import org.apache.calcite.avatica.proto.Common.TypedValue;
import org.jspecify.annotations.Nullable;

/** Turns an application's objects into Avatica's typed values. */
final class Parameters {
    static final TypedValue UNSET =
            TypedValue.newBuilder().setImplicitlyNull(true).build();

    /** One more than a request can hold, so that a longer stream is refused and not cut. */
    private static final int MAX_STREAM_LENGTH = (8 << 20) + 1;

    private static final Map<Class<?>, Class<?>> ZONELESS = Map.of(
            Date.class,
            LocalDate.class,
            Time.class,
            LocalTime.class,
            Timestamp.class,
            LocalDateTime.class,
            Array.class,
            List.class);

    private Parameters() {}

    static TypedValue encode(@Nullable Object given) throws SQLException {
        TypedValue.Builder typed = TypedValue.newBuilder();
        Object value = given == null ? null : plain(given);
        if (value == null) {
            typed.setType(Rep.NULL).setNull(true);
        } else if (value instanceof String) {
            typed.setType(Rep.STRING).setStringValue(wellFormed((String) value));
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            typed.setType(Rep.LONG).setNumberValue(((Number) value).longValue());
        } else if (value instanceof Double || value instanceof Float) {
            typed.setType(value instanceof Float ? Rep.FLOAT : Rep.DOUBLE)
                    .setDoubleValue(((Number) value).doubleValue());
        } else if (value instanceof BigDecimal || value instanceof BigInteger) {
            typed.setType(Rep.BIG_DECIMAL).setStringValue(value.toString());
        } else if (value instanceof Boolean) {
            typed.setType(Rep.BOOLEAN).setBoolValue((Boolean) value);
        } else if (value instanceof byte[]) {
            typed.setType(Rep.BYTE_STRING).setBytesValue(ByteString.copyFrom((byte[]) value));
        } else if (value instanceof LocalDate) {
            typed.setType(Rep.JAVA_SQL_DATE).setNumberValue(((LocalDate) value).toEpochDay());
        } else if (value instanceof LocalTime) {
            typed.setType(Rep.JAVA_SQL_TIME)
                    .setNumberValue(((LocalTime) value).getLong(ChronoField.MILLI_OF_DAY))
                    .setDoubleValue(finerDigits((LocalTime) value));
        } else if (value instanceof LocalDateTime) {
            typed.setType(Rep.JAVA_SQL_TIMESTAMP)
                    .setNumberValue(epochMillis((LocalDateTime) value))
                    .setDoubleValue(finerDigits((LocalDateTime) value));
        } else if (value instanceof Collection) {
            typed.setType(Rep.ARRAY);
            for (Object element : (Collection<?>) value) {
                typed.addArrayValue(encode(element));
            }
        } else {
            throw Errors.unsupported("A parameter of " + value.getClass());
        }
        return typed.build();
    }

    /** The value as one of JDBC's types. */
    static Object as(Object given, int type) throws SQLException {
        Class<?> wanted = JavaClasses.of(type);
        return Conversions.convert(plain(given), ZONELESS.getOrDefault(wanted, wanted), () -> "the parameter");
    }

    /** A moment becomes its time in UTC, where Sluice's timestamps are. */
    private static Object plain(Object value) throws SQLException {
        try {
            if (value instanceof java.util.Date) {
                return Times.fromJdbc((java.util.Date) value, null);
            } else if (value instanceof Calendar) {
                return Times.fromJdbc(((Calendar) value).getTime(), (Calendar) value);
            } else if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
                return LocalDateTime.ofInstant(Instant.from((TemporalAccessor) value), ZoneOffset.UTC);
            }
        } catch (DateTimeException failure) {
            throw outOfRange(value);
        }
        if (value instanceof Character
                || value instanceof CharSequence
                || value instanceof UUID
                || value instanceof URL) {
            return value.toString();
        } else if (value instanceof InputStream) {
            return read((InputStream) value, -1);
        } else if (value instanceof Reader) {
            return read((Reader) value, -1);
        } else if (value instanceof Blob) {
            return read(((Blob) value).getBinaryStream(), -1);
        } else if (value instanceof Clob) {
            return read(((Clob) value).getCharacterStream(), -1);
        } else if (value instanceof WholeArray) {
            return ((WholeArray) value).values();
        } else if (value instanceof Array) {
            return plain(((Array) value).getArray());
        }
        return value.getClass().isArray() && !(value instanceof byte[]) ? elements(value) : value;
    }

    private static List<@Nullable Object> elements(Object array) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int index = 0; index < java.lang.reflect.Array.getLength(array); index++) {
            elements.add(java.lang.reflect.Array.get(array, index));
        }
        return elements;
    }

    /** The nanoseconds past the millisecond, which a write must refuse and not cut. */
    private static int finerDigits(TemporalAccessor time) {
        return time.get(ChronoField.NANO_OF_SECOND) % 1_000_000;
    }

    private static long epochMillis(LocalDateTime value) throws SQLException {
        try {
            return value.toInstant(ZoneOffset.UTC).toEpochMilli();
        } catch (ArithmeticException failure) {
            throw outOfRange(value);
        }
    }

    private static SQLException outOfRange(Object value) {
        return Errors.of("22008", value + " is out of range for a TIMESTAMP");
    }

    /** Protobuf would send a question mark in place of half a character. */
    static String wellFormed(String text) throws SQLException {
        for (int index = 0; index < text.length(); index += Character.charCount(text.codePointAt(index))) {
            if (Character.getType(text.codePointAt(index)) == Character.SURROGATE) {
                throw Errors.of("22021", "The text has half of a surrogate pair at position " + (index + 1));
            }
        }
        return text;
    }

    /** @param length negative for the whole stream */
    static byte[] read(InputStream stream, long length) throws SQLException {
        try {
            byte[] bytes = stream.readNBytes(limit(length));
            checkLength(bytes.length, length);
            return bytes;
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }

    static String read(Reader reader, long length) throws SQLException {
        StringBuilder text = new StringBuilder();
        char[] buffer = new char[8192];
        try {
            for (int count = 0; count >= 0 && text.length() < limit(length); ) {
                count = reader.read(buffer, 0, Math.min(buffer.length, limit(length) - text.length()));
                text.append(buffer, 0, Math.max(count, 0));
            }
        } catch (IOException failure) {
            throw unreadable(failure);
        }
        checkLength(text.length(), length);
        return text.toString();
    }

    private static int limit(long length) {
        return (int) (length < 0 ? MAX_STREAM_LENGTH : Math.min(length, MAX_STREAM_LENGTH));
    }

    private static void checkLength(int read, long stated) throws SQLException {
        if (read == MAX_STREAM_LENGTH) {
            throw Errors.of("54000", "The stream is longer than the limit of 8 MB");
        } else if (read < stated) {
            throw Errors.invalid("The stream ended after " + read + " of its stated length of " + stated);
        }
    }

    private static SQLException unreadable(IOException failure) {
        return Errors.of("58030", "Cannot read the parameter's stream: " + failure.getMessage(), failure);
    }
}
