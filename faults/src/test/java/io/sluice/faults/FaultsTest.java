package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The short form of {@code ./sluice faults}. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Threads and sockets are counted in /proc")
class FaultsTest {
    private static World world;

    @BeforeAll
    static void start() throws IOException {
        world = new World(true, null);
    }

    @AfterAll
    static void stop() throws IOException {
        world.close();
    }

    @TestFactory
    Stream<DynamicTest> eachQueryIsExactOrFailsClearly() {
        return Scenarios.ALL.entrySet().stream()
                .map(entry -> DynamicTest.dynamicTest(
                        entry.getKey(),
                        () -> assertThat(world.run(entry.getKey(), entry.getValue())
                                        .failure())
                                .as(entry.getKey())
                                .isNull()));
    }
}
