package io.sluice.formats.json;

import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads records that are one object each. An empty record, or {@code null}, is a row of NULLs. */
final class JsonDecoder implements Decoder {
    private final Reading reading;
    private final ObjectReader object;
    private boolean hasNews;

    JsonDecoder(List<Column> wanted, List<Column> known, boolean declared, boolean whole) {
        reading = new Reading(declared);
        object = new ObjectReader(reading, fields(wanted), fields(known), whole, "", 0);
    }

    @Override
    public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
        int row = builders.length == 0 ? 0 : builders[0].size();
        hasNews = false;
        try {
            int position = start == end ? end : JsonSyntax.begin(data, start, end);
            if (position == end || data[position] != '{') {
                return decodeOther(data, position, end, builders, row);
            }
            int after = object.read(data, position, end, builders, row);
            JsonSyntax.finish(data, after < 0 ? ~after : after, end);
            hasNews = (after < 0 || reading.sawNewField) && !reading.declared;
            reading.sawNewField = false;
            return after < 0 ? new Fault(object.misfitMembers(), reading.misfit) : null;
        } catch (MalformedJson malformed) {
            return Fault.ofRecord(builders, row, malformed.reason(start));
        }
    }

    @Override
    public boolean hasNews() {
        return hasNews;
    }

    private static @Nullable Fault decodeOther(byte[] data, int position, int end, VectorBuilder[] builders, int row) {
        if (position < end) {
            JsonSyntax.finish(data, JsonSyntax.skipValue(data, position, end, 0), end);
            if (data[position] != 'n') {
                return Fault.ofRecord(builders, row, "it is JSON, but not an object");
            }
        }
        for (VectorBuilder builder : builders) {
            builder.appendNull();
        }
        return null;
    }

    private static List<DataType.Field> fields(List<Column> columns) {
        return columns.stream()
                .map(column -> new DataType.Field(column.name(), column.type()))
                .toList();
    }
}
