package io.sluice.formats.schema;

import io.sluice.api.Column;
import io.sluice.formats.Decoder;
import io.sluice.formats.Refusals;
import java.util.List;

/**
 * One type of record, as it was written. Safe for many threads. {@code versions} are all the schemas that a table
 * knows, oldest first, which give fields their current names and their defaults.
 */
public interface WriterSchema {
    /** The column of a schema that is not a record. */
    String VALUE = "value";

    /** Larger for a later schema. */
    int id();

    /** The full name of the record type. Empty for a single value. */
    String typeName();

    /** The types that a record could have had instead, with this one. */
    default List<WriterSchema> alternatives() {
        return List.of(this);
    }

    List<Column> columns(List<WriterSchema> versions);

    /** A wanted column that the schema lacks is NULL, or its default. One of another type is converted. */
    Decoder decoder(List<Column> wanted, List<WriterSchema> versions, boolean declared);

    /** Change events cannot be written. */
    default RecordWriter writer(List<WriterSchema> versions) {
        throw Refusals.ofChangeEvents();
    }

    /** The same records, read as Debezium's change events: the fields of the row, and the operation. */
    WriterSchema changes();
}
