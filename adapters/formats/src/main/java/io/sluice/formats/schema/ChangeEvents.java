package io.sluice.formats.schema;

import static io.sluice.formats.json.DebeziumJsonFormat.OPERATION;

import io.sluice.api.Column;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import java.util.List;
import java.util.stream.Stream;

/** Debezium's events in a binary format. The row is {@code before} for a delete, and otherwise {@code after}. */
public record ChangeEvents(WriterSchema event, WriterSchema before, WriterSchema after) implements WriterSchema {
    private static final Column OP = Column.of("op", DataType.VARCHAR);

    @Override
    public int id() {
        return event.id();
    }

    @Override
    public String typeName() {
        return event.typeName();
    }

    @Override
    public List<Column> columns(List<WriterSchema> versions) {
        return Widening.merge(Stream.concat(after.columns(versions).stream(), before.columns(versions).stream()));
    }

    @Override
    public Decoder decoder(List<Column> wanted, List<WriterSchema> versions, boolean declared) {
        ExtraColumn columns = new ExtraColumn(wanted, OPERATION::equals);
        Decoder operations = event.decoder(List.of(OP), versions, false);
        Decoder deleted = before.decoder(columns.fields, versions, declared);
        Decoder written = after.decoder(columns.fields, versions, declared);
        return (data, start, end, builders) -> {
            BytesVector.Builder text = new BytesVector.Builder(OP.type(), 1);
            Fault fault = operations.decode(data, start, end, new VectorBuilder[] {text});
            byte[] operation = text.build().getBytes(0);
            if (operation.length != 1) {
                return Fault.ofRecord(
                        builders,
                        Misfits.nextRow(builders),
                        fault != null ? fault.reason() : "it is not a Debezium event, which has the field 'op'");
            }
            return columns.decode(operation, operation[0] == 'd' ? deleted : written, data, start, end, builders);
        };
    }

    @Override
    public WriterSchema changes() {
        return this;
    }
}
