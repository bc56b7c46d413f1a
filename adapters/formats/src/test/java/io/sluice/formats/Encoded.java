package io.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Column;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes rows of Java values. */
public final class Encoded {
    private Encoded() {}

    public static byte[] of(Format format, List<Column> given, List<?> row) {
        List<Vector> vectors = IntStream.range(0, given.size())
                .mapToObj(index -> {
                    VectorBuilder builder = VectorBuilder.of(given.get(index).type(), 2);
                    builder.appendNull();
                    builder.appendValue(row.get(index));
                    return builder.build();
                })
                .toList();
        return format.encoder(given).encode(vectors, 1);
    }

    /** Takes the names of columns, each followed by its value. */
    public static byte[] named(Format format, Object... pairs) {
        List<Column> given = new ArrayList<>();
        List<Object> row = new ArrayList<>();
        for (int index = 0; index < pairs.length; index += 2) {
            Object name = pairs[index];
            given.add(format.columns().stream()
                    .filter(column -> column.name().equals(name))
                    .findFirst()
                    .orElseThrow());
            row.add(pairs[index + 1]);
        }
        return of(format, given, row);
    }

    public static byte[] assertReadsBack(Format format, List<?> row) {
        byte[] record = of(format, format.columns(), row);
        Decoded decoded = Decoded.of(format, format.columns(), List.of(record));
        assertThat(decoded.reasons()).containsOnlyNulls();
        assertThat(decoded.rows().get(0)).isEqualTo(row);
        return record;
    }

    public static void assertRefused(Format format, String message, Object... pairs) {
        assertThatThrownBy(() -> named(format, pairs))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(message);
    }
}
