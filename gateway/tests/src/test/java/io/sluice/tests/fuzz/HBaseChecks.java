package io.sluice.tests.fuzz;

import static com.google.common.base.Verify.verify;

import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.hbase.codec.Codec;
import io.sluice.hbase.codec.Encoding;
import io.sluice.hbase.key.KeyLayout;
import io.sluice.hbase.key.KeyPartMapping;
import java.util.Arrays;
import java.util.List;

/** The first byte picks a type, the second an encoding, the third a key's layout, and the rest is the cell or key. */
final class HBaseChecks {
    private static final List<Encoding> ENCODINGS =
            List.of(Encoding.BINARY, Encoding.TEXT, Encoding.ORDERED, Encoding.PHOENIX);

    private HBaseChecks() {}

    static void codecAndKey(byte[] input) {
        if (input.length < 3) {
            return;
        }
        DataType type = TextChecks.SCALARS.get(Math.floorMod(input[0], TextChecks.SCALARS.size()));
        Encoding encoding = ENCODINGS.get(input[1] & 3);
        Integer length = (input[2] & 1) == 0 ? null : 8;
        byte[] stored = Arrays.copyOfRange(input, 3, input.length);
        Codec codec;
        KeyLayout layout;
        try {
            codec = encoding.codec(type, length);
        } catch (IllegalArgumentException noSuchMapping) {
            return;
        }
        readsBack(codec, stored);
        try {
            layout = new KeyLayout(
                    List.of(
                            new KeyPartMapping(
                                    "a", type, encoding, length, (input[2] & 2) == 0 ? null : "#", (input[2] & 4) != 0),
                            new KeyPartMapping("b", DataType.VARCHAR, encoding, null, null, (input[2] & 8) != 0)),
                    null);
        } catch (IllegalArgumentException noSuchMapping) {
            return;
        }
        byte[][] fields = new byte[2][];
        layout.head(stored, 1);
        if (layout.cut(stored, fields) == null) {
            readsBack(layout.parts().get(0).codec(), fields[0]);
            readsBack(layout.parts().get(1).codec(), fields[1]);
        }
    }

    /** A value that was read is written so that it reads the same, unless the write is refused. */
    private static void readsBack(Codec codec, byte[] stored) {
        Object value = read(codec, stored);
        if (value != null) {
            TextChecks.refusedOrDone(() -> {
                VectorBuilder written = VectorBuilder.of(codec.type(), 1);
                written.appendValue(value);
                Object again = read(codec, codec.encoder().encode(written.build(), 0));
                verify(value.equals(again), "%s reads back as %s", value, again);
            });
        }
    }

    private static Object read(Codec codec, byte[] stored) {
        VectorBuilder builder = VectorBuilder.of(codec.type(), 1);
        String refusal = codec.decoder().decode(stored, 0, stored.length, builder);
        verify(builder.size() == (refusal == null ? 1 : 0), "a cell gave other than one value or a reason");
        return refusal == null ? builder.build().get(0) : null;
    }
}
