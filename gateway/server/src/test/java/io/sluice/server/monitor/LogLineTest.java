package io.sluice.server.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.server.config.LogSettings;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.event.Level;

class LogLineTest {
    private static LogLine lineOf(String text) {
        return new LogLine(
                Instant.EPOCH,
                Level.WARN,
                "a.Logger",
                text,
                Map.of("user", new Json(text)),
                new IllegalStateException(text));
    }

    @Test
    void textHasTheTimeTheLevelAndTheFields() {
        assertThat(new LogLine(
                                Instant.EPOCH,
                                Level.WARN,
                                "a.Logger",
                                "Grüße\n",
                                Map.of("user", new Json("a \" b=c")),
                                null)
                        .in(LogSettings.Format.TEXT))
                .isEqualTo("1970-01-01T00:00:00.000Z WARN Logger - Grüße\\n user=\"a \\\" b=c\"");
    }

    @ParameterizedTest
    @ValueSource(ints = {'\n', '\r', 0, 0x0b, 0x1b, 0x85, 0x2028, 0x202e, '"', '\\', '$', 0xd800})
    void noCharacterForgesALine(int character) throws IOException {
        String text = "a" + Character.toString(character) + "2027 ERROR forged";

        String written = lineOf(text).in(LogSettings.Format.TEXT);
        assertThat(written).doesNotContainPattern("[\\r\\x00\\x0b\\x1b\\x85\\u2028\\u202e]");
        assertThat(written.lines().skip(1)).isNotEmpty().allMatch(line -> line.startsWith("\t"));

        String json = lineOf(text).in(LogSettings.Format.JSON);
        assertThat(json).matches("[ -~]+");
        JsonNode entry = new ObjectMapper().readTree(json);
        assertThat(entry.path("message").asText()).isEqualTo(text);
        assertThat(entry.path("user").asText()).isEqualTo(text);
        assertThat(entry.path("stack_trace").asText()).contains(text, "LogLineTest");
    }
}
