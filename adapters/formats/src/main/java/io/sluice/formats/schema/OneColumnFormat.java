package io.sluice.formats.schema;

import io.sluice.api.Column;
import io.sluice.formats.Decoder;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoder;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import java.util.List;

/** Shows a whole record, such as a key, as one column: a ROW of its fields, or its value if it is a single one. */
public record OneColumnFormat(String name, Format record) implements Format {
    @Override
    public List<Column> columns() {
        if (!isSingleValue()) {
            return new RowFormat(name, record).columns();
        }
        Column value = record.columns().get(0);
        return List.of(new Column(name, value.type(), value.role(), value.remarks()));
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return isSingleValue()
                ? record.decoder(
                        List.of(record.columns().get(0).withType(wanted.get(0).type())))
                : new RowFormat(name, record).decoder(wanted);
    }

    @Override
    public Format learn(List<byte[]> records) {
        Format wider = record.learn(records);
        return wider == record ? this : new OneColumnFormat(name, wider);
    }

    @Override
    public Format forWriting(Destination destination) {
        return new OneColumnFormat(name, record.forWriting(destination));
    }

    @Override
    public Encoder encoder(List<Column> given) {
        return isSingleValue()
                ? record.encoder(
                        List.of(record.columns().get(0).withType(given.get(0).type())))
                : new RowFormat(name, record).encoder(given);
    }

    private boolean isSingleValue() {
        return record instanceof SchemaFormat schemas && schemas.isSingleValue();
    }
}
