package io.sluice.hbase.key;

import static com.google.common.base.Preconditions.checkArgument;
import static io.sluice.hbase.codec.ByteRanges.NO_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.primitives.Bytes;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.api.type.DataType.Kind;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.codec.Codec;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.codec.NumberCodec;
import io.sluice.hbase.codec.NumberLayout;
import io.sluice.hbase.codec.OrderedCodec;
import io.sluice.hbase.codec.TextCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One column within a row key. Its "field" is the bytes that its codec reads. The key holds the field, inverted if the
 * part is descending, and then its delimiter.
 */
public final class KeyPart {
    private static final byte[] PHOENIX_SEPARATOR = {0};
    private static final byte[] PHOENIX_DESCENDING_SEPARATOR = {(byte) 0xFF};
    private static final int DATE_LENGTH = "2024-01-31".length();
    /** Bounds are cut to this, because the work on a bound grows with the square of its length. */
    private static final int MAX_BOUND_BYTES = 512;

    /** How the end of the field is found. */
    private enum End {
        WIDTH,
        DELIMITER,
        /** A delimiter that depends on the direction, and that is left out at the end of the key. */
        PHOENIX,
        ORDERED,
        END_OF_KEY
    }

    private final String name;
    private final Codec codec;
    private final End end;
    private final int width;
    private final byte[] delimiter;
    private final boolean descending;
    private final boolean last;

    /** Throws {@link IllegalArgumentException} if keys could not be read this way. */
    KeyPart(KeyPartMapping mapping, boolean last, boolean hashed) {
        Encoding encoding = Encoding.of(mapping.encoding(), mapping.type());
        Integer length = mapping.length();
        this.name = mapping.name();
        this.descending = mapping.descending();
        this.last = last;
        this.delimiter =
                mapping.delimiter() == null ? NO_BYTES : mapping.delimiter().getBytes(UTF_8);
        this.codec = codec(mapping, encoding, hashed);
        this.width = length != null && codec.width() == Codec.VARIABLE ? length : codec.width();
        checkArgument(length == null || length == width, "%s has %s bytes, not %s", mapping.type(), width, length);
        if (encoding == Encoding.ORDERED) {
            checkArgument(length == null, "an ordered value has its own length");
            this.end = End.ORDERED;
        } else if (width != Codec.VARIABLE) {
            this.end = End.WIDTH;
        } else if (encoding == Encoding.PHOENIX && (last || mapping.type().kind() != Kind.VARBINARY)) {
            checkArgument(delimiter.length == 0, "Phoenix has its own delimiter");
            this.end = End.PHOENIX;
        } else {
            checkArgument(last || delimiter.length > 0, "only the last part can do without a length or a delimiter");
            this.end = delimiter.length > 0 ? End.DELIMITER : End.END_OF_KEY;
        }
    }

    private static Codec codec(KeyPartMapping mapping, Encoding encoding, boolean hashed) {
        DataType type = mapping.type();
        Integer length = mapping.length();
        Codec codec = encoding.codec(type, length);
        checkArgument(
                !(encoding == Encoding.PHOENIX && type.kind() == Kind.BOOLEAN && mapping.descending()),
                "Phoenix does not invert the bits of a descending BOOLEAN: map it as a binary TINYINT, where 0 is true");
        if (codec instanceof TextCodec) {
            checkArgument(!mapping.descending(), "a number or a time that is written as text cannot be descending");
            if (type.kind() == Kind.DATE || (type.isInteger() && length != null)) {
                return new TextCodec(
                        type, TextCodec.Form.FIXED, type.isInteger() && length != null ? length : DATE_LENGTH);
            }
            if (type.isInteger()) {
                // Other spellings of a number would have other hashes, so no lookup could find them.
                return new TextCodec(type, hashed ? TextCodec.Form.SHORTEST : TextCodec.Form.DIGITS, 0);
            }
        }
        // The usual Long.MAX_VALUE - value has the bits of the sortable layout, inverted.
        return mapping.descending() && codec.order() == Codec.Order.SIGNED
                ? new NumberCodec(type, NumberLayout.SORTABLE)
                : codec;
    }

    public String name() {
        return name;
    }

    public Codec codec() {
        return codec;
    }

    public Column column() {
        return new Column(name, codec.type(), Column.Role.DATA, codec.remarks());
    }

    boolean isDescending() {
        return descending;
    }

    /** Whether the key leaves this part out when it and all later ones are NULL. */
    boolean isOptional() {
        return end == End.PHOENIX;
    }

    boolean takesTheRest() {
        return end == End.END_OF_KEY || (end == End.PHOENIX && last && !descending);
    }

    /** Stores in {@code fields} the field that starts at a position, and returns where the next starts, or -1. */
    int cut(byte[] key, int start, byte[][] fields, int index) {
        int length = takesTheRest() ? key.length - start : fieldLength(key, start);
        if (length < 0 || start + length > key.length) {
            return -1;
        }
        byte[] stored = Arrays.copyOfRange(key, start, start + length);
        fields[index] = descending ? ByteRanges.inverted(stored) : stored;
        int position = start + length;
        byte[] separator = separatorAfter(stored);
        if (position == key.length && isOptional() && (!descending || length == 0)) {
            return position;
        }
        int next = position + separator.length;
        return next <= key.length && Arrays.equals(key, position, next, separator, 0, separator.length) ? next : -1;
    }

    private int fieldLength(byte[] key, int start) {
        if (end == End.WIDTH) {
            return width;
        }
        byte[] rest = Arrays.copyOfRange(key, start, key.length);
        if (end == End.ORDERED) {
            return OrderedCodec.lengthOfFirst(descending ? ByteRanges.inverted(rest) : rest);
        }
        if (end == End.DELIMITER) {
            return Bytes.indexOf(rest, delimiter);
        }
        int length = rest.length == 0 || rest[0] == 0 ? 0 : Bytes.indexOf(rest, separatorAfter(rest));
        return length < 0 ? rest.length : length;
    }

    byte[] separatorAfter(byte[] field) {
        if (end != End.PHOENIX) {
            return delimiter;
        }
        if (descending && field.length > 0) {
            return PHOENIX_DESCENDING_SEPARATOR;
        }
        return last ? NO_BYTES : PHOENIX_SEPARATOR;
    }

    /** The field and its delimiter as a key holds them. */
    byte[] stored(byte[] field) {
        return ByteRanges.join(descending ? ByteRanges.inverted(field) : field, separatorAfter(field));
    }

    /** Throws the reason unless a key can hold the field. */
    public void check(byte[] field) {
        if (end == End.WIDTH && field.length != width) {
            throw new SluiceException(
                    field.length > width ? ErrorCode.VALUE_TOO_LONG : ErrorCode.INVALID_ARGUMENT,
                    "it has " + field.length + " bytes, and the key needs exactly " + width);
        }
        if (end != End.WIDTH && !canHold(field)) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "it holds the delimiter that ends this part of the key");
        }
    }

    /** Whether some key has this field. */
    boolean canHold(byte[] field) {
        if (takesTheRest()) {
            return true;
        }
        byte[] stored = stored(field);
        byte[][] found = {NO_BYTES};
        return cut(stored, 0, found, 0) == stored.length && Arrays.equals(found[0], field);
    }

    /** Ranges that hold, from this part on, every key whose field lies in the given range. */
    List<Range<Binary>> keyRanges(Range<Binary> fields) {
        byte[] start = ByteRanges.start(fields);
        start = Arrays.copyOf(start, Math.min(start.length, MAX_BOUND_BYTES));
        byte[] stop = ByteRanges.stop(fields);
        if (stop != null && stop.length > MAX_BOUND_BYTES) {
            stop = ByteRanges.afterPrefix(Arrays.copyOf(stop, MAX_BOUND_BYTES));
        }

        List<Range<Binary>> ranges = new ArrayList<>();
        if (descending) {
            byte[] first = stop == null ? NO_BYTES : ByteRanges.afterPrefix(ByteRanges.inverted(stop));
            if (first != null) {
                ranges.add(ByteRanges.between(first, ByteRanges.afterPrefix(ByteRanges.inverted(start))));
            }
        } else {
            ranges.add(ByteRanges.between(start, stop));
        }
        // What follows a field can carry its key past the stop, but only if the stop begins with that field.
        for (int length = 0; stop != null && length < stop.length; length++) {
            byte[] field = Arrays.copyOf(stop, length);
            if (Arrays.compareUnsigned(field, start) >= 0 && canHold(field)) {
                ranges.add(last ? ByteRanges.only(stored(field)) : ByteRanges.startingWith(stored(field)));
            }
        }
        return ranges;
    }

    /** How the order of the keys relates to this part's values, with a descending part read backwards. */
    Codec.Order order() {
        boolean shortFieldsSortFirst =
                switch (end) {
                    case DELIMITER -> !descending && Arrays.equals(delimiter, PHOENIX_SEPARATOR);
                    case END_OF_KEY -> !descending;
                    default -> true;
                };
        return shortFieldsSortFirst ? codec.order() : Codec.Order.NONE;
    }

    /** Whether keys with a NULL here come before the others. Only for a part that {@link #canBeNull}. */
    boolean nullsComeFirst() {
        return end == End.PHOENIX || !descending;
    }

    boolean canBeNull(boolean onlyPart) {
        byte[] nullBytes = codec.nullBytes();
        return nullBytes != null && canHold(nullBytes) && !(onlyPart && nullBytes.length == 0);
    }
}
