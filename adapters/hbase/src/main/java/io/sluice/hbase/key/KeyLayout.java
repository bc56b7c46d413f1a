package io.sluice.hbase.key;

import static com.google.common.base.Preconditions.checkArgument;

import io.sluice.api.scan.SortKey;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.codec.Codec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a table's row keys are put together: perhaps a prefix, then one or more parts. */
public final class KeyLayout {
    public static final String ROWKEY = "rowkey";

    /**
     * How to scan so that rows come in some order.
     *
     * @param signed whether the keys from 0x80 up go before the others
     */
    public record Direction(boolean reversed, boolean signed) {
        public static final Direction FORWARD = new Direction(false, false);
    }

    private final List<KeyPart> parts;
    private final List<String> names;
    private final @Nullable KeyPrefix prefix;
    private final int prefixWidth;
    private final int[] prefixInputs;
    /** Only of a prefix that is not computed. */
    private final Set<Binary> buckets;

    /** Throws {@link IllegalArgumentException} if keys could not be read this way. */
    public KeyLayout(List<KeyPartMapping> mappings, @Nullable KeyPrefix prefix) {
        List<KeyPart> built = new ArrayList<>();
        for (KeyPartMapping mapping : mappings) {
            try {
                built.add(new KeyPart(
                        mapping, built.size() == mappings.size() - 1, prefix != null && prefix.isComputed()));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("the key part '" + mapping.name() + "': " + e.getMessage(), e);
            }
        }
        this.parts = List.copyOf(built);
        this.names = parts.stream().map(KeyPart::name).toList();
        this.prefix = prefix;
        this.prefixWidth = prefix == null ? 0 : prefix.width();
        List<String> inputs = prefix == null ? List.of() : prefix.inputs();
        checkArgument(names.containsAll(inputs), "the hash is of %s, but the key's parts are %s", inputs, names);
        this.prefixInputs = inputs.stream().mapToInt(names::indexOf).toArray();
        this.buckets = prefix instanceof Salt salt && !salt.isComputed()
                ? salt.all().stream().map(Binary::new).collect(Collectors.toSet())
                : Set.of();
    }

    /** The whole key as one column. */
    public static KeyLayout whole(DataType type) {
        return new KeyLayout(List.of(KeyPartMapping.of(ROWKEY, type, null)), null);
    }

    public List<KeyPart> parts() {
        return parts;
    }

    public List<String> names() {
        return names;
    }

    /** Whether the parts tell every two keys apart. A salt that is chosen freely can put equal parts in two buckets. */
    public boolean partsAreUnique() {
        return buckets.size() <= 1
                && parts.stream().allMatch(part -> part.codec().isOneToOne());
    }

    /** Whether the key is its one field, so that it need not be cut. */
    public boolean isOneField() {
        return prefix == null && parts.get(0).takesTheRest() && !parts.get(0).isDescending();
    }

    /** Stores each part's field and returns null, or says why the key does not fit. */
    public @Nullable String cut(byte[] key, byte[][] fields) {
        int position = prefixWidth;
        for (int index = 0; index < parts.size(); index++) {
            position = position > key.length ? -1 : parts.get(index).cut(key, position, fields, index);
            if (position < 0) {
                return "its " + key.length + " bytes do not hold the part '" + names.get(index) + "' as it is mapped";
            }
        }
        if (position < key.length) {
            return "it has " + key.length + " bytes, but its parts end after " + position;
        }
        if (prefix == null) {
            return null;
        }
        // A lookup would never find a row under another prefix, so a scan must not pass it as sound.
        byte[] found = Arrays.copyOf(key, prefixWidth);
        boolean fits = prefix.isComputed()
                ? Arrays.equals(found, prefix.compute(prefixInput(fields)))
                : buckets.contains(new Binary(found));
        return fits
                ? null
                : "the first " + prefixWidth + " of its " + key.length + " bytes are not the mapped salt or hash";
    }

    /** The keys that a row with these fields can have. The first is for a new row, and only a free salt has others. */
    public List<byte[]> keysOf(byte[][] fields) {
        if (isOneField()) {
            return List.of(fields[0]);
        }
        byte[] rest = storedToTheEnd(0, fields);
        if (prefix == null) {
            return List.of(rest);
        }
        Binary chosen = new Binary(prefix.compute(prefixInputs.length == 0 ? rest : prefixInput(fields)));
        List<byte[]> keys = new ArrayList<>();
        keys.add(ByteRanges.join(chosen.bytes(), rest));
        buckets.stream()
                .filter(bucket -> !bucket.equals(chosen))
                .forEach(bucket -> keys.add(ByteRanges.join(bucket.bytes(), rest)));
        return keys;
    }

    /** The bytes of a key up to the given part, or null if it ends sooner or does not fit. */
    public byte @Nullable [] head(byte[] key, int partCount) {
        byte[][] fields = new byte[partCount][];
        int position = prefixWidth;
        for (int index = 0; index < partCount && position >= 0; index++) {
            position = position > key.length ? -1 : parts.get(index).cut(key, position, fields, index);
        }
        return position < 0 || position >= key.length ? null : Arrays.copyOf(key, position);
    }

    /** The given fields as the parts from {@code firstPart} on store them, each with its delimiter. */
    byte[] stored(int firstPart, byte[][] fields) {
        byte[][] pieces = new byte[fields.length][];
        Arrays.setAll(pieces, index -> parts.get(firstPart + index).stored(fields[index]));
        return ByteRanges.join(pieces);
    }

    /** As {@link #stored}, for fields that end the key. Phoenix leaves out the last NULLs and their separators. */
    byte[] storedToTheEnd(int firstPart, byte[][] fields) {
        int count = fields.length;
        while (count > 0
                && fields[count - 1].length == 0
                && parts.get(firstPart + count - 1).isOptional()) {
            count--;
        }
        byte[] stored = stored(firstPart, Arrays.copyOf(fields, count));
        if (count == 0 || count == fields.length) {
            return stored;
        }
        KeyPart last = parts.get(firstPart + count - 1);
        return last.isOptional() && !last.isDescending() ? Arrays.copyOf(stored, stored.length - 1) : stored;
    }

    boolean canEndEarly() {
        return parts.get(parts.size() - 1).isOptional();
    }

    /** The prefixes under which keys that begin with these fields can be, or null if it could be any of very many. */
    @Nullable List<byte[]> prefixes(byte[][] fields) {
        if (prefix == null) {
            return List.of(ByteRanges.NO_BYTES);
        }
        int needed = Arrays.stream(prefixInputs).max().orElse(parts.size() - 1) + 1;
        return prefix.isComputed() && fields.length >= needed
                ? List.of(prefix.compute(prefixInput(fields)))
                : prefix.all();
    }

    private byte[] prefixInput(byte[][] fields) {
        return prefixInputs.length == 0
                ? storedToTheEnd(0, fields)
                : ByteRanges.join(Arrays.stream(prefixInputs)
                        .mapToObj(index -> fields[index])
                        .toArray(byte[][]::new));
    }

    /** The way to scan for this order, if the order of the keys gives it. */
    public Optional<Direction> direction(List<SortKey> order) {
        if (order.isEmpty()) {
            return Optional.of(Direction.FORWARD);
        }
        if (prefix != null || order.size() > parts.size()) {
            return Optional.empty();
        }
        boolean reversed = order.get(0).descending() != parts.get(0).isDescending();
        for (int index = 0; index < order.size(); index++) {
            SortKey key = order.get(index);
            KeyPart part = parts.get(index);
            boolean sorted =
                    switch (part.order()) {
                        case NONE -> false;
                        case EXACT -> true;
                        case COARSE -> index == order.size() - 1;
                        case SIGNED -> index == 0;
                    };
            boolean nullsInPlace =
                    !part.canBeNull(parts.size() == 1) || key.nullsFirst() == (part.nullsComeFirst() != reversed);
            if (!key.column().equals(part.name())
                    || (key.descending() != part.isDescending()) != reversed
                    || !sorted
                    || !nullsInPlace) {
                return Optional.empty();
            }
        }
        return Optional.of(new Direction(reversed, parts.get(0).order() == Codec.Order.SIGNED));
    }
}
