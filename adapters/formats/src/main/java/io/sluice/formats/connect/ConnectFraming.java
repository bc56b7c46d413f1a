package io.sluice.formats.connect;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.sluice.api.type.Binary;
import io.sluice.formats.json.JsonFormat;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.JsonTrees;
import io.sluice.formats.schema.Target;
import io.sluice.formats.schema.WriterSchema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Records of the form {@code {"schema": ..., "payload": ...}}. */
public final class ConnectFraming implements Framing {
    private static final String NOT_WRAPPED = "it is not Kafka Connect's JSON, which has a schema and a payload";
    private static final long CACHED_BYTES = 8L << 20;
    private static final byte[] NULL = {'n', 'u', 'l', 'l'};

    private record Parts(Binary schema, int payloadStart, int payloadEnd, boolean endsInPayload) {}

    private final AtomicInteger ids = new AtomicInteger();
    private final Cache<Binary, ConnectSchema> schemas = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .weigher((Binary text, ConnectSchema schema) -> text.bytes().length)
            .build();

    /** Whether the record has just a payload and a valid schema. */
    public static boolean isWrapped(byte[] record) {
        if (!JsonFormat.isObject(record)) {
            return false;
        }
        try {
            byte[] schema = split(record).schema.bytes();
            return !Arrays.equals(schema, NULL) && typeOf(schema) != null;
        } catch (BadData other) {
            return false;
        }
    }

    @Override
    public WriterSchema select(Input input) {
        return forOneThread().select(input);
    }

    /** The schema is most of a record, and nearly always that of the record before, so it is compared and not parsed. */
    @Override
    public Framing forOneThread() {
        return new Framing() {
            private byte[] prefix = {};
            private @Nullable WriterSchema last;

            @Override
            public WriterSchema select(Input input) {
                int start = input.position;
                if (last != null
                        && input.end - start > prefix.length + 1
                        && input.data[input.end - 1] == '}'
                        && Arrays.equals(input.data, start, start + prefix.length, prefix, 0, prefix.length)) {
                    input.position += prefix.length;
                    input.end--;
                    return last;
                }
                byte[] record = Arrays.copyOfRange(input.data, start, input.end);
                Parts parts = split(record);
                WriterSchema schema = schemas.get(
                        parts.schema, text -> new ConnectSchema(ids.incrementAndGet(), typeOf(text.bytes()), text));
                last = parts.endsInPayload ? schema : null;
                prefix = Arrays.copyOf(record, parts.payloadStart);
                input.position = start + parts.payloadStart;
                input.end = start + parts.payloadEnd;
                return schema;
            }
        };
    }

    @Override
    public List<Target> targets(List<WriterSchema> seen) {
        return seen.stream()
                .flatMap(schema -> ((ConnectSchema) schema).target().stream())
                .toList();
    }

    private static @Nullable ConnectType typeOf(byte[] schema) {
        JsonNode tree = ConnectValues.parse(schema, 0, schema.length);
        return tree.isNull() ? null : ConnectType.of(tree);
    }

    private static Parts split(byte[] record) {
        if (Arrays.equals(record, NULL)) {
            return new Parts(new Binary(NULL), 0, record.length, false);
        }
        try (JsonParser parser = JsonTrees.JSON.createParser(record)) {
            byte[] schema = null;
            int payloadStart = -1;
            int payloadEnd = -1;
            boolean endsInPayload = false;
            boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
            while (isObject && parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren().finishToken();
                int end = (int) parser.currentLocation().getByteOffset();
                endsInPayload = name.equals("payload");
                if (start < 0 || !(endsInPayload || name.equals("schema"))) {
                    throw new BadData(NOT_WRAPPED);
                } else if (endsInPayload) {
                    payloadStart = start;
                    payloadEnd = end;
                } else {
                    schema = Arrays.copyOfRange(record, start, end);
                }
            }
            if (schema == null || payloadStart < 0 || parser.nextToken() != null) {
                throw new BadData(NOT_WRAPPED);
            }
            return new Parts(new Binary(schema), payloadStart, payloadEnd, endsInPayload);
        } catch (IOException malformed) {
            throw new BadData(ConnectValues.NOT_JSON);
        }
    }
}
