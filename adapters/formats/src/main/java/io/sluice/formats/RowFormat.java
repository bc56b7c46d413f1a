package io.sluice.formats;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.batch.RowVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows all the fields of another format, which has at least one, as a single ROW column. */
public record RowFormat(String name, Format fields) implements Format {
    @Override
    public List<Column> columns() {
        return List.of(Column.of(
                name,
                DataType.row(fields.columns().stream()
                        .map(column -> new DataType.Field(column.name(), column.type()))
                        .toList())));
    }

    @Override
    public Format learn(List<byte[]> records) {
        Format wider = fields.learn(records);
        return wider == fields ? this : new RowFormat(name, wider);
    }

    /** The fields of a ROW type as columns. */
    public static List<Column> columnsOf(DataType row) {
        return row.fields().stream()
                .map(field -> Column.of(field.name(), field.type()))
                .toList();
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        List<Column> wantedFields = columnsOf(wanted.get(0).type());
        boolean isWhole = wanted.get(0).type().equals(columns().get(0).type());
        Decoder decoder = isWhole ? fields.wholeDecoder() : fields.decoder(wantedFields);
        VectorBuilder[] fieldBuilders = new VectorBuilder[wantedFields.size()];
        return new Decoder() {
            @Override
            public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
                RowVector.Builder row = (RowVector.Builder) builders[0];
                for (int index = 0; index < fieldBuilders.length; index++) {
                    fieldBuilders[index] = row.field(index);
                }
                Fault fault = decoder.decode(data, start, end, fieldBuilders);
                if (fault != null) {
                    return Fault.ofRecord(builders, row.size(), fault.reason());
                }
                row.endRow();
                return null;
            }

            @Override
            public boolean hasNews() {
                return decoder.hasNews();
            }
        };
    }

    @Override
    public Format forWriting(Destination destination) {
        return new RowFormat(name, fields.forWriting(destination));
    }

    @Override
    public Encoder encoder(List<Column> given) {
        List<Column> givenFields = columnsOf(given.get(0).type());
        Encoder encoder = fields.encoder(givenFields);
        Vector[] vectors = new Vector[givenFields.size()];
        List<Vector> list = Arrays.asList(vectors);
        return (columns, row) -> {
            RowVector value = (RowVector) columns.get(0);
            if (value.isNull(row)) {
                throw Refusals.of(ErrorCode.NULL_NOT_ALLOWED, name, "a whole record has no bytes for NULL");
            }
            Arrays.setAll(vectors, value::field);
            return encoder.encode(list, row);
        };
    }
}
