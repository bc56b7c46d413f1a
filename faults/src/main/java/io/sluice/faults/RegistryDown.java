package io.sluice.faults;

import io.sluice.sandbox.RegistrySandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.stream.IntStream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The registry goes away in a scan that has yet to meet a record with a second schema. */
final class RegistryDown implements Scenario {
    private static final String SCHEMA = """
            {"type": "record", "name": "Event", "doc": "%s",
             "fields": [{"name": "id", "type": "string"}, {"name": "payload", "type": "string"}]}""";

    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        int usual = world.registry().register("framed-value", RegistrySandbox.Type.AVRO, SCHEMA.formatted("usual"));
        int rare = world.registry().register("rare", RegistrySandbox.Type.AVRO, SCHEMA.formatted("rare"));
        // Late in the scan, and away from the places that are sampled.
        int rareRow = world.rows * 9 / 10 + 777;
        world.kafka().createTopic("framed", 1);
        world.kafka()
                .produce(IntStream.range(0, world.rows)
                        .mapToObj(row -> new ProducerRecord<>(
                                "framed", RegistrySandbox.frame(row == rareRow ? rare : usual, avro(row)))));

        GatewayProcess gateway = world.gateway();
        Query query = Store.KAFKA.scan("kafka.framed", world.rows);
        PausedScan scan = trial.keep(new PausedScan(gateway.connect(Client.SLUICE), query));
        Connection connection = trial.keep(gateway.connect(Client.PGJDBC));
        world.registryRelay().goDown();
        try {
            scan.recordHit(trial, gateway);
            trial.figure(
                    "The scan, at a schema that it had not fetched",
                    scan.finish()
                            .requireError(
                                    Outcome.UNAVAILABLE, "registry", Store.KAFKA.defaultTimeout.plus(Outcome.SLACK)));
            Query known = new Query(query.sql() + " WHERE _offset < 3000", Checksum.ofRows(0, 3000));
            trial.figure(
                    "Records of a fetched schema, meanwhile",
                    Outcome.of(() -> known.check(connection)).requireExact());
        } finally {
            world.registryRelay().comeBack();
        }
        trial.figure("From its return to a whole exact scan", query.awaitExact(connection));
    }

    private static byte[] avro(int row) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            encoder.writeString(Rows.id(row));
            encoder.writeString(Rows.payload(row));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
