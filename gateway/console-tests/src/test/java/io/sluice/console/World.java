package io.sluice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.auth.login.PasswordFile;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The data and the gateway that all tests of this module share. Each user's password is their name twice. */
final class World {
    static final int NUMBERS = 120_000;
    static final int FILES = 5000;
    static final String MARKUP = "<img src=x onerror=alert(1)>";
    static final String ODD_NAME = MARKUP + "\"; DROP TABLE x --";

    /** The one instance. It ends with the JVM. */
    static final World SHARED = new World();

    final String orders = Sandbox.uniqueName("orders");
    final String numbers = Sandbox.uniqueName("numbers");
    final String people = Sandbox.uniqueName("people");
    final Path directory;
    final Gateway gateway;

    private World() {
        try {
            directory = Files.createTempDirectory(Path.of("target"), "world").toAbsolutePath();
            load();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Stream.of("root", "ana").forEach(user -> setPassword(user, user + user));
        gateway = start("audit: {file: audit.log}", "");
    }

    void setPassword(String user, String password) {
        PasswordFile.set(directory.resolve("users.txt"), user, password);
    }

    Gateway start(String audit, String moreSections) {
        String text = """
                server: {port: 0, data-dir: DATA}
                schemas:
                  kafka:
                    type: kafka
                    bootstrap-servers: ${KAFKA}
                    writable: true
                    tables:
                      orders: {topic: ORDERS}
                      numbers: {topic: NUMBERS}
                  hbase:
                    type: hbase
                    zookeeper: ${ZOOKEEPER}
                    writable: true
                    tables: {people: {table: PEOPLE}}
                  files: {type: files, directory: files}
                auth:
                  password-file: users.txt
                  AUDIT
                  roles:
                    admin:
                      users: [root]
                      grants: [{tables: "*", allow: [select, insert, update, delete, ddl, admin]}]
                    analyst:
                      users: ["*"]
                      grants: [{tables: kafka.orders, allow: [select], row-filter: "price < 20", masks: {note: "'hidden'"}}]
                """.replace("DATA", Sandbox.uniqueName("data"))
                .replace("ORDERS", orders)
                .replace("NUMBERS", numbers)
                .replace("PEOPLE", people)
                .replace("AUDIT", audit);
        return Gateway.start(Configuration.parse(
                directory.resolve("sluice.yaml"),
                text + moreSections,
                Map.of(
                        "KAFKA",
                        KafkaSandbox.shared().bootstrapServers(),
                        "ZOOKEEPER",
                        HBaseSandbox.shared().zookeeper())));
    }

    private void load() throws IOException {
        KafkaSandbox kafka = KafkaSandbox.shared();
        kafka.createTopic(orders, 2);
        long now = System.currentTimeMillis();
        List<String> values = List.of(
                "{\"id\":1,\"buyer\":\"u1\",\"price\":10,\"note\":\"=1+1\",\"ship\":{\"city\":\"Oslo\",\"codes\":[1]}}",
                "{\"id\":2,\"buyer\":\"u2\",\"price\":30,\"note\":\"\"}",
                "{\"id\":3,\"buyer\":\"u1\",\"price\":50,\"note\":null}",
                "{\"id\":9223372036854775807,\"buyer\":\"u2\",\"price\":70,\"note\":\"" + MARKUP
                        + "\",\"ship\":{\"city\":\"Zürich\",\"codes\":[9007199254740993,2]}}");
        kafka.produce(IntStream.range(0, values.size())
                .mapToObj(at -> new ProducerRecord<>(
                        orders, at % 2, now + at, null, values.get(at).getBytes(UTF_8))));
        kafka.createTopic(numbers, 1);
        kafka.produce(
                IntStream.range(0, NUMBERS).mapToObj(n -> KafkaSandbox.record(numbers, null, "{\"n\":" + n + "}")));
        HBaseSandbox.shared().createTable(people, List.of("d"), List.of("u2".getBytes(UTF_8)));
        HBaseSandbox.shared()
                .put(
                        people,
                        Stream.of(HBaseSandbox.row("u1", "d:name", "Ada"), HBaseSandbox.row("u2", "d:name", "Zoë")));
        Path files = Files.createDirectory(directory.resolve("files"));
        for (int file = 1; file < FILES; file++) {
            Files.writeString(files.resolve("t%04d.csv".formatted(file)), "a,b\n" + file + ",x\n");
        }
        Files.writeString(files.resolve(ODD_NAME + ".csv"), MARKUP + ",b\n1,2\n");
    }
}
