package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The short form of {@code ./sluice faults}. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Threads and sockets are counted in /proc")
class FaultsTest {
    @Test
    void eachQueryIsExactOrFailsClearly() throws IOException {
        try (World world = new World(true, null)) {
            Report report = Scenarios.run(world, Scenarios.ALL.keySet());
            assertThat(report.hasPassed()).withFailMessage(report::table).isTrue();
        }
    }
}
