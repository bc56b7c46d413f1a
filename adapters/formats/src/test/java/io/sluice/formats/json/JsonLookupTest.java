package io.sluice.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonLookupTest {
    private static String value(String json, Object... path) {
        byte[] bytes = ("junk" + json + "junk").getBytes(UTF_8);
        return new JsonLookup(List.of(path)).value(bytes, 4, bytes.length - 4);
    }

    @Test
    void followsNamesAndPositions() {
        String json = "{\"a\": {\"b\": [1.10, {\"c\": \"\\u00e9\"}, null]}, \"\\u0064\": true}";
        assertThat(value(json, "a", "b", 0)).isEqualTo("1.10");
        assertThat(value(json, "a", "b", 1, "c")).isEqualTo("é");
        assertThat(value(json, "a", "b", 1)).isEqualTo("{\"c\": \"\\u00e9\"}");
        assertThat(value(json, "d")).isEqualTo("true");
        assertThat(value(json, "a", "b", 2)).isNull();
        assertThat(value(json, "a", 0)).isNull();
    }

    @Test
    void aRepeatedNameTakesItsLastValue() {
        assertThat(value("{\"a\": 1, \"a\": 2}", "a")).isEqualTo("2");
        assertThat(value("{\"a\": {\"b\": 1}, \"a\": {}}", "a", "b")).isNull();
    }

    @Test
    void refusesTextThatIsNotJsonAnywhere() {
        assertThatThrownBy(() -> value("{\"a\": 1, \"b\": 01}", "a")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> value("{\"a\": 1} x", "a")).hasMessageContaining("more text");
    }
}
