package io.sluice.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzTest {

    @ParameterizedTest
    @EnumSource
    void seedsAndFindingsGiveTheRightValueOrTheDocumentedError(Target target) throws IOException {
        assertThat(target.inputs())
                .isNotEmpty()
                .allSatisfy(input -> assertThatCode(() -> target.check(input))
                        .as(new String(input, UTF_8))
                        .doesNotThrowAnyException());
    }

    /** The corpus stays in the build directory, so that each run goes on from the last. */
    @ParameterizedTest
    @EnumSource
    @EnabledIfSystemProperty(named = "fuzz.seconds", matches = "[1-9][0-9]*", disabledReason = "needs -Dfuzz.seconds")
    void jazzerFindsNothing(Target target) throws Exception {
        assumeTrue(List.of(System.getProperty("fuzz.targets", target.toString()).split(","))
                .contains(target.toString()));
        Path directory = Path.of("target", "fuzz", target.toString()).toAbsolutePath();
        Path corpus = Files.createDirectories(directory.resolve("corpus"));
        for (byte[] input : target.inputs()) {
            Files.write(corpus.resolve("seed" + Arrays.hashCode(input)), input);
        }
        File log = directory.resolve("jazzer.log").toFile();
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-Dfuzz.classpath=" + System.getProperty("java.class.path"),
                        "-cp",
                        jazzerClassPath(directory),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerEntry.class.getName(),
                        "--target_args=" + target.name(),
                        "--instrumentation_includes=io.sluice.**",
                        "--custom_hook_includes=io.sluice.**",
                        "--keep_going=20",
                        "-max_total_time=" + System.getProperty("fuzz.seconds"),
                        "-max_len=2048",
                        "-len_control=10",
                        "-timeout=20",
                        "-print_final_stats=1",
                        corpus.toString())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log)
                .start();
        assertThat(jazzer.waitFor()).as("Jazzer's exit code; see %s", log).isZero();
        assertThat(Files.readString(log.toPath(), ISO_8859_1).contains("== Java Exception"))
                .as("whether %s has findings", log)
                .isFalse();
    }

    private static String jazzerClassPath(Path directory) throws Exception {
        Path entry = directory.resolve("entry");
        Path copy = entry.resolve(JazzerEntry.class.getName().replace('.', '/') + ".class");
        Files.createDirectories(copy.getParent());
        Files.write(copy, Resources.toByteArray(Resources.getResource(JazzerEntry.class, "JazzerEntry.class")));
        return Stream.concat(
                        Stream.of(entry.toString()),
                        Splitter.on(File.pathSeparator)
                                .splitToStream(System.getProperty("java.class.path"))
                                .filter(jar -> new File(jar).getName().startsWith("jazzer")))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
