package io.sluice.kafka;

import static io.sluice.sandbox.RegistrySandbox.frame;

import io.sluice.api.Table;
import io.sluice.sandbox.RegistrySandbox;
import io.sluice.sandbox.RegistrySandbox.Reference;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;

/** Adds a registry to the broker. JSON is written with single quotes here. */
abstract class RegistryTestBase extends WritingTestBase {
    final RegistrySandbox registry = RegistrySandbox.start();

    @AfterEach
    void stopRegistry() {
        registry.close();
    }

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static String recordOf(String name, String fields) {
        return json("{'type':'record','name':'" + name + "','fields':[" + fields + "]}");
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** The binary encoding of a value that is given in Avro's JSON encoding. */
    static byte[] bare(String schemaText, String value) {
        Schema schema = new Schema.Parser().parse(json(schemaText));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Object datum = new GenericDatumReader<>(schema)
                    .read(null, DecoderFactory.get().jsonDecoder(schema, json(value)));
            new GenericDatumWriter<>(schema).write(datum, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    int register(RegistrySandbox.Type type, String schema, Reference... references) {
        return registry.register(topic + "-value", type, json(schema), references);
    }

    byte[] avro(String schema, String value) {
        return frame(register(RegistrySandbox.Type.AVRO, schema), bare(schema, value));
    }

    byte[] protobuf(String messages, String indexesAndFields) {
        return frame(register(RegistrySandbox.Type.PROTOBUF, "syntax = 'proto3'; " + messages), hex(indexesAndFields));
    }

    void createWith(byte[]... values) {
        kafka.createTopic(topic, 1);
        send(null, values);
    }

    void send(byte[] key, byte[]... values) {
        kafka.produce(Arrays.stream(values).map(value -> new ProducerRecord<>(topic, key, value)));
    }

    KafkaSource registered(String declaration) {
        return source(
                "schema-registry: {url: '" + registry.url() + "'}", "tables: {" + topic + ": " + declaration + "}");
    }

    @Override
    Table table() {
        return table(registered("{}"));
    }
}
