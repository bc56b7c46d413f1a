package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import io.sluice.api.type.DataType;
import io.sluice.engine.EngineOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class ConfigurationTest {
    public enum Mode {
        LOG,
        LATEST_ONLY
    }

    public record Field(String name, DataType type) {}

    public record Settings(
            String bootstrapServers,
            Boolean writable,
            Mode mode,
            Duration timeout,
            Path directory,
            List<Field> columns,
            Map<String, String> properties) {
        public Settings {
            checkArgument(bootstrapServers != null, "bootstrap-servers is missing");
        }
    }

    public static final class Factory implements SourceFactory<Settings> {
        @Override
        public String type() {
            return "sample";
        }

        @Override
        public Class<Settings> configurationType() {
            return Settings.class;
        }

        @Override
        public Source create(String schemaName, Settings configuration) {
            throw new UnsupportedOperationException();
        }
    }

    @TempDir
    Path directory;

    private Configuration read(String yaml) throws IOException {
        return Configuration.read(
                Files.writeString(directory.resolve("sluice.yaml"), yaml), Map.of("SECRET", "hunter2: $1 #\n"));
    }

    @Test
    void takesALargerCacheFromTheMemoryOfQueries() throws IOException {
        EngineOptions defaults = EngineOptions.defaults(null);
        EngineOptions none = read("engine: {cache-size: 0}").engine().applyTo(defaults);
        assertThat(none.cacheBytes()).isZero();
        assertThat(none.memoryBytes()).isEqualTo(defaults.memoryBytes());
        long megabytes = Runtime.getRuntime().maxMemory() / (3 << 20);
        EngineOptions large =
                read("engine: {cache-size: " + megabytes + "MB}").engine().applyTo(defaults);
        assertThat(large.cacheBytes()).isEqualTo(megabytes << 20);
        assertThat(large.cacheBytes() + large.memoryBytes()).isEqualTo(defaults.cacheBytes() + defaults.memoryBytes());
        assertThatThrownBy(() -> read("engine: {cache-size: 512}")).hasMessageContaining("such as 512MB");
        assertThatThrownBy(() -> read("engine: {cache-size: 9999GB}")).hasMessageContaining("2/5 of the heap");
    }

    @Test
    void setsTheLimitsOfTheEngine() throws IOException {
        EngineOptions defaults = EngineOptions.defaults(null);
        assertThat(read("schemas: {}").engine().applyTo(defaults)).isEqualTo(defaults);
        EngineOptions options =
                read("engine: {query-timeout: 30s, running-queries: 2, queued-queries: 0, spill-directory: spill, spill-mb: 4096}")
                        .engine()
                        .applyTo(defaults);
        assertThat(options.queryTimeout()).isEqualTo(Duration.ofSeconds(30));
        assertThat(options.queueing()).isEqualTo(new EngineOptions.Queueing(2, 0));
        assertThat(options.spilling().directory()).isEqualTo(directory.resolve("spill"));
        assertThat(options.spilling().diskBytes()).isEqualTo(4L << 30);
        assertThatThrownBy(() -> read("engine: {running-queries: 0}")).hasMessageContaining("more than 0");
    }

    @Test
    void bindsEveryKindOfValue() throws IOException {
        Configuration configuration = read("""
                server: {port: 9000, cursor-timeout: 30s}
                default-schema: first
                schemas:
                  second: &base {type: sample, bootstrap-servers: "h:1"}
                  first:
                    <<: *base
                    writable: true
                    mode: latest-only
                    timeout: 2m
                    directory: ../data
                    columns:
                      - {name: no, type: "DECIMAL(19,2)"}
                    properties:
                      pin: 0123
                      password: a${SECRET}
                      literal: $${SECRET} ${file:/keys:a}
                """);
        assertThat(configuration.server())
                .usingRecursiveComparison()
                .ignoringFields("dataDir")
                .isEqualTo(new ServerSettings("127.0.0.1", 9000, Duration.ofHours(24), Duration.ofSeconds(30)));
        assertThat(configuration.schemas().keySet()).containsExactly("second", "first");
        assertThat(configuration.schemas().get("first").settings())
                .isEqualTo(new Settings(
                        "h:1",
                        true,
                        Mode.LATEST_ONLY,
                        Duration.ofMinutes(2),
                        directory.resolveSibling("data"),
                        List.of(new Field("no", DataType.decimal(19, 2))),
                        Map.of("pin", "0123", "password", "ahunter2: $1 #\n", "literal", "${SECRET} ${file:/keys:a}")));
        assertThat(configuration.toString()).doesNotContain("hunter2");
    }

    @Test
    void anEmptyFileGivesTheDefaults() throws IOException {
        assertThat(read("").server())
                .usingRecursiveComparison()
                .ignoringFields("dataDir")
                .isEqualTo(new ServerSettings("127.0.0.1", 8765, Duration.ofHours(24), Duration.ofMinutes(10)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bootstrap-server: x             | line 5: schemas.s.bootstrap-server: unknown key. The nearest valid key is bootstrap-servers.
            bootstrap-servers: again        | line 5: schemas.s.bootstrap-servers: this key is given twice
            writable: hunter2               | line 5: schemas.s.writable: expected one of false, true
            mode: ${SECRET}                 | expected one of log, latest-only
            timeout: hunter2                | expected a duration
            directory: ${UNSET}             | the environment variable UNSET is not set
            columns: hunter2                | expected a list
            columns: [{type: VARCHAR(3)}]   | schemas.s.columns[1].type:
            columns: [{password:hunter2}]   | unknown key
            columns: [{type: DECIMAL(9,2)}] | in quotes
            properties: hunter2             | expected keys with values
            properties: {a: [hunter2]}      | expected a single value
            properties: {a: hunter2         | not valid YAML
            properties: {a: *hunter2}       | line 5: this is not valid YAML
            properties: {a: !hunter2!x y}   | line 5: this is not valid YAML
            properties: {a: !!hunter2 [y]}  | line 5:
            properties: {a: "\\Uhunter2x"}  | line 5: this is not valid YAML
            """)
    void saysWhereAndWhatIsWrongWithoutTheValue(String line, String message) {
        assertThatThrownBy(() -> read("schemas:\n  s:\n    type: sample\n    bootstrap-servers: h\n    " + line + "\n"))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sever: {}                                                  | line 1: sever: unknown key. The nearest valid key is server.
            server: {port: 70000}                                      | line 1: server: port must be from 0 to 65535
            schemas: {s: {}}                                           | the key type is missing
            schemas: {s: {type: nope}}                                 | sample
            schemas: {s: {type: sample}}                               | line 1: schemas.s: bootstrap-servers is missing
            schemas: {SYSTEM: {type: sample, bootstrap-servers: h}}    | Sluice's own
            default-schema: nope                                       | default-schema must be one of the schemas
            """)
    void refusesAWrongStructure(String yaml, String message) {
        assertThatThrownBy(() -> read(yaml)).isInstanceOf(SluiceException.class).hasMessageContaining(message);
    }

    @Test
    void namesAMissingFile() {
        assertThatThrownBy(() -> Configuration.read(directory.resolve("none.yaml"), Map.of()))
                .hasMessageEndingWith("none.yaml: there is no such file");
    }
}
