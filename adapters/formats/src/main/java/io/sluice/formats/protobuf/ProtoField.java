package io.sluice.formats.protobuf;

import com.squareup.wire.schema.Field.Label;
import io.sluice.formats.schema.Scalar;
import io.sluice.formats.schema.ValueSink;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A field of a message.
 *
 * @param slot its place among the message's fields
 * @param oneOf the index of its oneof, or -1
 * @param symbols an enum's names by number
 * @param meaning what a value means, or null for a message that is not one of the well-known single values
 * @param unset writes the value of a single field that a record leaves out
 */
record ProtoField(
        String name,
        int number,
        int slot,
        Primitive primitive,
        boolean isRepeated,
        int oneOf,
        @Nullable ProtoMessage message,
        Map<Integer, byte[]> symbols,
        @Nullable Scalar meaning,
        Consumer<ValueSink> unset,
        Rules rules) {
    enum Presence {
        /** Leaving it out means zero or empty. */
        NONE,
        OPTIONAL,
        /** Leaving it out means the default that the schema states. */
        DEFAULTED,
        REQUIRED;

        static Presence of(@Nullable Label label) {
            return label == Label.REPEATED ? NONE : label == Label.REQUIRED ? REQUIRED : OPTIONAL;
        }
    }

    /**
     * What only a writer must know.
     *
     * @param isOpen whether an enum can hold numbers that it does not name
     */
    record Rules(Presence presence, boolean isPacked, boolean isOpen) {}

    boolean isMap() {
        return isRepeated && message != null && message.isMapEntry;
    }

    /** Writes a value that is no message. A number that the enum does not name is written as its digits. */
    void write(long bits, byte[] data, ValueSink sink) {
        if (primitive != Primitive.ENUM) {
            primitive.write(bits, data, sink);
            return;
        }
        byte[] symbol = symbols.get((int) bits);
        if (symbol == null) {
            sink.text(Integer.toString((int) bits));
        } else {
            sink.bytes(symbol, 0, symbol.length);
        }
    }
}
