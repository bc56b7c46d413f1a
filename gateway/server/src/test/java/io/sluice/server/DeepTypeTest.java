package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.jdbc.SluiceDriver;
import io.sluice.server.config.Configuration;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeepTypeTest {
    @Test
    void theDriverReadsATypeOfManyLevels(@TempDir Path directory) throws Exception {
        try (Gateway gateway = Gateway.start(
                        Configuration.parse(directory.resolve("sluice.yaml"), "server: {port: 0}", Map.of()));
                Connection connection = new SluiceDriver().connect(gateway.jdbcUrl(), null)) {
            assertThat(StockDriver.rows(connection, "SELECT " + "ARRAY[".repeat(70) + "1" + "]".repeat(70)))
                    .containsExactly("[".repeat(70) + "1" + "]".repeat(70));
        }
    }
}
