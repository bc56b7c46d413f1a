package io.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsoTimesTest {
    private static long millis(String text) {
        return IsoTimes.millis(text.getBytes(UTF_8), 0, text.length());
    }

    @Property(seed = "1")
    void readsWhatAnInstantPrints(
            @ForAll @LongRange(min = -62_000_000_000_000L, max = 253_000_000_000_000L) long time) {
        String text = Instant.ofEpochMilli(time).toString();
        assertThat(millis(text)).isEqualTo(time);
        assertThat(millis(text.replace('T', ' ').replaceFirst("(?<=[.]\\d)0+Z|Z", "")))
                .isEqualTo(time);
        assertThat(millis(text.substring(0, 10))).isEqualTo(time - Math.floorMod(time, IsoTimes.DAY_MILLIS));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-02-29",
                "2024-13-01",
                "2024-01-01Z",
                "2024-01-01 24:00:00",
                "2024-01-01 10:00:00.",
                "2024-01-01 10:00:00+01",
                "2024-01-01 10:00:00.1+1"
            })
    void leavesOtherTextAlone(String text) {
        assertThat(millis(text)).isEqualTo(IsoTimes.NONE);
    }
}
