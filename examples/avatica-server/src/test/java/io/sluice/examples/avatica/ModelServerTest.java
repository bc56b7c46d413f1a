package io.sluice.examples.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.sandbox.KafkaSandbox;
import io.sluice.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.server.HttpServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelServerTest {
    private static List<String> column(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    @Test
    void servesKafkaThroughPlainCalcite(@TempDir Path directory) throws Exception {
        KafkaSandbox kafka = KafkaSandbox.shared();
        String topic = Sandbox.uniqueName("orders");
        kafka.createTopic(topic, 1);
        kafka.produce(
                topic,
                "{\"id\":1,\"city\":\"Oslo\"}",
                "{\"id\":2,\"city\":\"北京\"}",
                "{\"id\":3,\"city\":\"Oslo\"}",
                "{\"id\":");
        Path model = Files.writeString(
                directory.resolve("model.json"),
                Files.readString(Path.of("model.json")).replace("127.0.0.1:9092", kafka.bootstrapServers()));
        String from = " FROM \"" + topic + "\"";
        HttpServer server = ModelServer.start(model, 0);
        try (Connection remote = DriverManager.getConnection(ModelServer.url(server));
                Connection local = DriverManager.getConnection("jdbc:calcite:model=" + model + ";lex=JAVA")) {
            // The last record is damaged, so a query can only succeed if its condition keeps the scan from it.
            assertThatThrownBy(() -> column(remote, "SELECT city" + from)).hasMessageContaining("offset 3");
            assertThat(column(remote, "SELECT city" + from + " WHERE _offset < 3 ORDER BY id"))
                    .containsExactly("Oslo", "北京", "Oslo");
            assertThat(column(remote, "SELECT sum(id)" + from + " WHERE _offset IN (0, 2) AND city = 'Oslo'"))
                    .containsExactly("4");
            assertThat(column(local, "SELECT id FROM `" + topic + "` WHERE _offset = 1"))
                    .containsExactly("2");
        } finally {
            server.stop();
        }
    }
}
