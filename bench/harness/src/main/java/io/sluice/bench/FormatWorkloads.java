package io.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.CodedOutputStream;
import io.sluice.bench.Events.Event;
import io.sluice.sandbox.RegistrySandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The group-by of {@link KafkaWorkloads}, on the same events in each of the other formats. */
final class FormatWorkloads {
    private static final List<String> NAMES =
            List.of("id", "user_id", "query", "pv", "amount", "country", "device", "url", "clicked", "duration_ms");

    private FormatWorkloads() {}

    static List<Workload> all() {
        Workload json = KafkaWorkloads.all().stream()
                .filter(workload -> workload.name().equals("group-by"))
                .findFirst()
                .orElseThrow();
        Stream<Workload> encoded = Stream.of(Encoded.values())
                .map(data -> new Workload(
                        "group-by-" + data.format(),
                        "The same group-by on " + data.title,
                        data,
                        json.shape(),
                        run -> json.sql().apply(run).replace(Events.TOPIC, data.topic()),
                        json.cells(),
                        json.isRight()));
        return Stream.concat(
                        encoded,
                        Stream.of(
                                throughFunction(json, "json", "JSON(msg, 'country')"),
                                throughFunction(json, "json-value", "JSON_VALUE(msg, '$.country')")))
                .toList();
    }

    private static Workload throughFunction(Workload json, String name, String country) {
        return new Workload(
                "group-by-" + name,
                "The same group-by on " + country,
                json.data(),
                Workload.Shape.OWN_DIALECT,
                run -> json.sql().apply(run).replace("country", country),
                json.cells(),
                json.isRight());
    }

    private enum Encoded implements DataSet {
        AVRO("Avro"),
        PROTOBUF("Protobuf"),
        CSV("CSV");

        private final String title;

        Encoded(String title) {
            this.title = title;
        }

        String format() {
            return name().toLowerCase(Locale.ROOT);
        }

        String topic() {
            return Events.TOPIC + "_" + format();
        }

        @Override
        public String description() {
            return "3,000,000 " + title + " records in Kafka";
        }

        @Override
        public void load(Stores stores) {
            int id = declare(stores);
            stores.kafka().createTopic(topic(), Events.PARTITIONS);
            stores.kafka()
                    .produce(Events.all()
                            .map(event ->
                                    new ProducerRecord<>(topic(), event.userId().getBytes(UTF_8), encode(event, id))));
        }

        /** Returns the schema's id, if it has one. */
        private int declare(Stores stores) {
            return switch (this) {
                case AVRO ->
                    stores.registry()
                            .register(
                                    topic(),
                                    RegistrySandbox.Type.AVRO,
                                    "{\"type\":\"record\",\"name\":\"Event\",\"fields\":[%s]}"
                                            .formatted(fields(
                                                    "{\"name\":\"%s\",\"type\":\"%s\"}",
                                                    ",", "long", "string", "boolean")));
                case PROTOBUF ->
                    stores.registry()
                            .register(
                                    topic(),
                                    RegistrySandbox.Type.PROTOBUF,
                                    "syntax = \"proto3\"; message Event { %s }"
                                            .formatted(fields("%2$s %1$s = %3$d;", " ", "int64", "string", "bool")));
                case CSV -> {
                    stores.declareTopic("%s: {format: csv, columns: [%s]}"
                            .formatted(topic(), fields("{name: %s, type: %s}", ", ", "bigint", "varchar", "boolean")));
                    yield 0;
                }
            };
        }

        private byte[] encode(Event event, int id) {
            try {
                return switch (this) {
                    case AVRO -> RegistrySandbox.frame(id, avro(event));
                    case PROTOBUF -> RegistrySandbox.frame(id, protobuf(event));
                    case CSV ->
                        event.values().stream()
                                .map(Object::toString)
                                .collect(joining(","))
                                .getBytes(UTF_8);
                };
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    /** Fills a template with the name, the type and the number of each field. */
    private static String fields(String template, String separator, String whole, String text, String truth) {
        List<String> types = List.of(whole, text, text, whole, "double", text, text, text, truth, whole);
        return NAMES.stream()
                .map(name -> template.formatted(name, types.get(NAMES.indexOf(name)), NAMES.indexOf(name) + 1))
                .collect(joining(separator));
    }

    private static byte[] avro(Event event) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        Encoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        for (Object value : event.values()) {
            if (value instanceof Long whole) {
                out.writeLong(whole);
            } else if (value instanceof Double fraction) {
                out.writeDouble(fraction);
            } else if (value instanceof Boolean truth) {
                out.writeBoolean(truth);
            } else {
                out.writeString((String) value);
            }
        }
        return bytes.toByteArray();
    }

    private static byte[] protobuf(Event event) throws IOException {
        byte[] bytes = new byte[256];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        // The index of the file's first message.
        out.writeRawByte(0);
        int number = 0;
        for (Object value : event.values()) {
            number++;
            if (value instanceof Long whole) {
                out.writeInt64(number, whole);
            } else if (value instanceof Double fraction) {
                out.writeDouble(number, fraction);
            } else if (value instanceof Boolean truth) {
                out.writeBool(number, truth);
            } else {
                out.writeString(number, (String) value);
            }
        }
        return Arrays.copyOf(bytes, out.getTotalBytesWritten());
    }
}
