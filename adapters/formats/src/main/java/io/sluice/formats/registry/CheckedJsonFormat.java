package io.sluice.formats.registry;

import io.sluice.api.Column;
import io.sluice.api.type.Binary;
import io.sluice.formats.Decoder;
import io.sluice.formats.Destination;
import io.sluice.formats.Encoder;
import io.sluice.formats.Format;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes JSON only if it is valid under a JSON Schema.
 *
 * @param header what comes before each record
 */
record CheckedJsonFormat(Format json, JsonSchemaRules rules, Binary header) implements Format {
    /** The examples have the schema's types, so they count among the samples. */
    static Format of(
            Format json, Destination destination, List<byte[]> examples, JsonSchemaRules rules, byte[] header) {
        Destination withExamples = new Destination(
                destination.subject(),
                () -> Stream.concat(examples.stream(), destination.samples().get().stream())
                        .toList());
        return new CheckedJsonFormat(json.forWriting(withExamples), rules, new Binary(header));
    }

    @Override
    public List<Column> columns() {
        return json.columns();
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return json.decoder(wanted);
    }

    @Override
    public Encoder encoder(List<Column> given) {
        return rules.encoder(json.encoder(given), given, header.bytes());
    }
}
