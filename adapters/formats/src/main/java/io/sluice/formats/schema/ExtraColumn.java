package io.sluice.formats.schema;

import io.sluice.api.Column;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Splits the wanted columns into a record's fields and one column that is filled in another way. */
final class ExtraColumn {
    final List<Column> fields;

    private final int extra;
    private final VectorBuilder[] fieldBuilders;

    ExtraColumn(List<Column> wanted, Predicate<Column> isExtra) {
        fields = wanted.stream().filter(isExtra.negate()).toList();
        extra = wanted.stream().filter(isExtra).findFirst().map(wanted::indexOf).orElse(-1);
        fieldBuilders = new VectorBuilder[fields.size()];
    }

    /** Appends the text to the extra column if that is wanted, and the record's fields to the others. */
    @Nullable Fault decode(byte[] text, Decoder decoder, byte[] data, int start, int end, VectorBuilder[] builders) {
        if (extra < 0) {
            return decoder.decode(data, start, end, builders);
        }
        if (text.length == 0) {
            builders[extra].appendNull();
        } else {
            ((BytesVector.Builder) builders[extra]).append(text);
        }
        System.arraycopy(builders, 0, fieldBuilders, 0, extra);
        System.arraycopy(builders, extra + 1, fieldBuilders, extra, fieldBuilders.length - extra);
        Fault fault = decoder.decode(data, start, end, fieldBuilders);
        if (fault == null) {
            return null;
        }
        BitSet columns = new BitSet();
        fault.columns().stream().forEach(field -> columns.set(field < extra ? field : field + 1));
        return new Fault(columns, fault.reason());
    }
}
