package io.sluice.kafka;

import io.sluice.api.Column;
import io.sluice.formats.Format;
import io.sluice.formats.RowFormat;
import io.sluice.formats.connect.ConnectFraming;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.registry.RegistryFraming;
import io.sluice.formats.registry.RegistryJsonFormat;
import io.sluice.formats.schema.OneColumnFormat;
import io.sluice.formats.schema.SchemaFormat;
import java.io.Serializable;
import java.util.List;

/**
 * A topic's layout on its way to another process. A declaration would not do: a declared column converts what an inferred
 * one refuses, and a field's default comes from whichever schemas the table has met.
 */
record Lessons(Recipe key, Recipe value) implements Serializable {
    /** Makes a format again, with the other process's own registry and files. */
    interface Recipe extends Serializable {
        Format make(SchemaFormats schemas);
    }

    static Lessons of(Layout layout) {
        return new Lessons(recipe(layout.key), recipe(layout.value));
    }

    private static Recipe recipe(Format format) {
        if (format instanceof JsonFormat json) {
            List<Column> columns = json.columns();
            boolean isComplete = json.isComplete();
            return json.isDeclared()
                    ? schemas -> JsonFormat.declared(columns)
                    : schemas -> JsonFormat.learned(columns, isComplete);
        }
        if (format instanceof DebeziumJsonFormat events) {
            Recipe rows = recipe(events.rows());
            return schemas -> new DebeziumJsonFormat(rows.make(schemas));
        }
        if (format instanceof RegistryJsonFormat framed) {
            Recipe json = recipe(framed.json());
            return schemas -> new RegistryJsonFormat(schemas.requireRegistry(), json.make(schemas));
        }
        if (format instanceof RowFormat row) {
            Recipe fields = recipe(row.fields());
            return schemas -> new RowFormat(Metadata.KEY.columnName(), fields.make(schemas));
        }
        if (format instanceof OneColumnFormat column) {
            Recipe record = recipe(column.record());
            return schemas -> new OneColumnFormat(Metadata.KEY.columnName(), record.make(schemas));
        }
        if (format instanceof SchemaFormat described) {
            List<byte[]> headers = described.headers();
            Recipe blank = described.framing() instanceof RegistryFraming
                    ? schemas -> schemas.framed(new RegistryFraming(schemas.requireRegistry()))
                    : described.framing() instanceof ConnectFraming
                            ? schemas -> schemas.framed(new ConnectFraming())
                            : SchemaFormats::ofFile;
            return schemas -> blank.make(schemas).learn(headers);
        }
        // Text, bytes and CSV are plain data.
        Serializable plain = (Serializable) format;
        return schemas -> (Format) plain;
    }
}
