package io.sluice.formats.protobuf;

import io.sluice.api.type.Binary;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.ValueSink;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Where each field of one message occurs. Fields may come in any order and more than once, so they are all found
 * before any is read. A value is 64 bits: a number as on the wire, or the start and the end of some bytes.
 */
final class FieldIndex {
    static final int VARINT = 0;
    static final int FIXED_64 = 1;
    static final int DELIMITED = 2;
    static final int GROUP_START = 3;
    static final int GROUP_END = 4;
    static final int FIXED_32 = 5;

    private static final int NONE = 0;

    final ProtoMessage message;

    /** Shared by all the messages of a record. */
    final Input input;

    private final int[] first;
    private final int[] last;
    private final int[] chosen;

    // Occurrences, counted from 1, each linked to the next of its field.
    private long[] values = new long[4];
    private byte[] wireTypes = new byte[4];
    private int[] next = new int[4];
    private int count;

    FieldIndex(ProtoMessage message, Input input) {
        this.message = message;
        this.input = input;
        first = new int[message.fields().size()];
        last = new int[first.length];
        chosen = new int[message.oneOfs()];
    }

    static long range(int start, int end) {
        return (long) start << Integer.SIZE | end;
    }

    static int startOf(long range) {
        return (int) (range >>> Integer.SIZE);
    }

    FieldIndex load(long range) {
        clear();
        scan(range);
        return this;
    }

    /** Loads a single field of another message. If it occurs more than once, its parts are merged. */
    FieldIndex load(FieldIndex parent, ProtoField field) {
        clear();
        for (int at = parent.first[field.slot()]; at != NONE; at = parent.next[at]) {
            scan(parent.valueAt(at, field));
        }
        return this;
    }

    boolean has(ProtoField field) {
        return first[field.slot()] != NONE;
    }

    /** The last value of a single field, or zero, which is also a range of no bytes. */
    long value(ProtoField field) {
        return has(field) ? valueAt(last[field.slot()], field) : 0;
    }

    long whole(int number) {
        ProtoField field = message.get(number);
        return field.primitive().whole(value(field));
    }

    /** Writes a single field that is no message. */
    void write(ProtoField field, ValueSink sink) {
        if (has(field)) {
            field.write(valueAt(last[field.slot()], field), input.data, sink);
        } else {
            field.unset().accept(sink);
        }
    }

    /** Gives the values of a repeated field, whether packed or not. */
    void forEach(ProtoField field, LongConsumer action) {
        int wireType = field.primitive().wireType;
        for (int at = first[field.slot()]; at != NONE; at = next[at]) {
            if (wireTypes[at] != DELIMITED || wireType == DELIMITED || wireType == GROUP_START) {
                action.accept(valueAt(at, field));
                continue;
            }
            input.position = startOf(values[at]);
            input.end = (int) values[at];
            while (input.position < input.end) {
                action.accept(read(wireType, 0));
            }
        }
    }

    /** The range of the last entry of each key of a map. */
    Collection<Long> entries(ProtoField field, FieldIndex entry) {
        ProtoField key = entry.message.get(1);
        Map<Object, Long> entries = new LinkedHashMap<>();
        forEach(field, range -> {
            long bits = entry.load(range).value(key);
            entries.put(
                    key.primitive() == Primitive.STRING
                            ? new Binary(Arrays.copyOfRange(input.data, startOf(bits), (int) bits))
                            : (Object) key.primitive().whole(bits),
                    range);
        });
        return entries.values();
    }

    private long valueAt(int at, ProtoField field) {
        if (wireTypes[at] != field.primitive().wireType) {
            throw new BadData("its wire type is not that of its schema");
        }
        return values[at];
    }

    private void clear() {
        Arrays.fill(first, NONE);
        count = 0;
    }

    private void scan(long range) {
        input.position = startOf(range);
        input.end = (int) range;
        while (input.position < input.end) {
            int tag = tag();
            long value = read(tag & 7, tag >>> 3);
            ProtoField field = message.find(tag >>> 3);
            if (field != null) {
                add(field, tag & 7, value);
            }
        }
    }

    private int tag() {
        long tag = input.varint();
        if (tag < 8 || tag > 0xFFFF_FFFFL) {
            throw new BadData("a field has an invalid number");
        }
        return (int) tag;
    }

    private long read(int wireType, int number) {
        return switch (wireType) {
            case VARINT -> input.varint();
            case DELIMITED -> range(input.take(input.varint()), input.position);
            case FIXED_64 -> input.fixed64();
            case FIXED_32 -> input.fixed32();
            case GROUP_START -> group(number);
            default -> throw new BadData("a field has an invalid wire type");
        };
    }

    private long group(int number) {
        input.enter();
        int start = input.position;
        while (true) {
            int end = input.position;
            int tag = tag();
            if (tag == (number << 3 | GROUP_END)) {
                input.leave();
                return range(start, end);
            }
            read(tag & 7, tag >>> 3);
        }
    }

    private void add(ProtoField field, int wireType, long value) {
        int at = ++count;
        if (at == values.length) {
            values = Arrays.copyOf(values, 2 * at);
            wireTypes = Arrays.copyOf(wireTypes, 2 * at);
            next = Arrays.copyOf(next, 2 * at);
        }
        int slot = field.slot();
        if (field.oneOf() >= 0) {
            // The last member of a oneof clears the one before. It is counted from 1.
            int before = chosen[field.oneOf()] - 1;
            if (before >= 0 && before != slot) {
                first[before] = NONE;
            }
            chosen[field.oneOf()] = slot + 1;
        }
        values[at] = value;
        wireTypes[at] = (byte) wireType;
        next[at] = NONE;
        if (first[slot] == NONE) {
            first[slot] = at;
        } else {
            next[last[slot]] = at;
        }
        last[slot] = at;
    }
}
