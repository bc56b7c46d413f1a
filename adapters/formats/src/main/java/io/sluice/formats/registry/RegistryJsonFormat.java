package io.sluice.formats.registry;

import static io.sluice.formats.registry.RegistryFraming.HEADER_BYTES;

import io.sluice.api.Column;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Decoder;
import io.sluice.formats.Destination;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.json.DebeziumJsonFormat;
import io.sluice.formats.schema.Misfits;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * JSON after the id of its JSON Schema. Such a schema gives numbers no size and allows further properties, so it only
 * starts the inference, and the records complete it.
 */
public record RegistryJsonFormat(SchemaRegistry registry, Format json) implements Format {
    private static final int MAX_SCHEMAS_OF_A_SAMPLE = 100;

    @Override
    public List<Column> columns() {
        return json.columns();
    }

    @Override
    public boolean isComplete() {
        return json.isComplete();
    }

    @Override
    public Format learn(List<byte[]> records) {
        List<byte[]> framed = records.stream().filter(RegistryFraming::isFramed).toList();
        Stream<byte[]> examples = framed.stream()
                .map(record -> RegistryFraming.idOf(record, 0, record.length))
                .distinct()
                .limit(MAX_SCHEMAS_OF_A_SAMPLE)
                .sorted()
                .flatMap(id -> registry.find(id).stream())
                .flatMap(schema -> schema.examples().stream());
        Format wider = json.learn(Stream.concat(examples, payloadsOf(framed)).toList());
        return wider == json ? this : new RegistryJsonFormat(registry, wider);
    }

    @Override
    public Decoder decoder(List<Column> wanted) {
        return framed(json.decoder(wanted));
    }

    @Override
    public Decoder wholeDecoder() {
        return framed(json.wholeDecoder());
    }

    @Override
    public List<Column> writableColumns() {
        return json.writableColumns();
    }

    @Override
    public Format forWriting(Destination destination) {
        if (json instanceof DebeziumJsonFormat) {
            return json;
        }
        SchemaRegistry.Registered latest = registry.latest(destination.subject(), Detection.Encoding.JSON);
        Destination payloads = new Destination(
                destination.subject(),
                () -> payloadsOf(destination.samples().get()).toList());
        return CheckedJsonFormat.of(
                json, payloads, latest.examples(), latest.rules().get(), latest.header());
    }

    private static Stream<byte[]> payloadsOf(List<byte[]> records) {
        return records.stream()
                .filter(RegistryFraming::isFramed)
                .map(record -> Arrays.copyOfRange(record, HEADER_BYTES, record.length));
    }

    private static Decoder framed(Decoder payloads) {
        return new Decoder() {
            @Override
            public @Nullable Fault decode(byte[] data, int start, int end, VectorBuilder[] builders) {
                if (start < end && RegistryFraming.idOf(data, start, end) <= 0) {
                    return Fault.ofRecord(builders, Misfits.nextRow(builders), RegistryFraming.NO_HEADER);
                }
                return payloads.decode(data, Math.min(start + HEADER_BYTES, end), end, builders);
            }

            @Override
            public boolean hasNews() {
                return payloads.hasNews();
            }
        };
    }
}
