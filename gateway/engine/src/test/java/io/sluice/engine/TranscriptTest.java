package io.sluice.engine;

import static io.sluice.engine.MemorySource.BAD;
import static io.sluice.engine.MemorySource.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.type.Binary;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.hydromatic.quidem.Quidem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Has Quidem run each transcript, in which {@code !use shop} opens a session. The transcript with what was printed is
 * left in target/transcripts, to be reviewed and copied over after a change.
 */
public class TranscriptTest {
    static List<Path> transcripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/transcripts"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("transcripts")
    void printsWhatItsTranscriptSays(Path file) throws IOException {
        String expected = Files.readString(file);
        StringWriter printed = new StringWriter();
        try (Engine engine = engine()) {
            Quidem.Config config = Quidem.configBuilder()
                    .withReader(new StringReader(expected))
                    .withWriter(printed)
                    .withConnectionFactory((name, isReference) ->
                            isReference ? null : SessionConnection.of(engine.openSession(new Principal("ana"))))
                    .build();
            new Quidem(config) {
                @Override
                public boolean isProbablyDeterministic(String sql) {
                    return sql.matches("(?s)(EXPLAIN|SHOW|DESCRIBE) .*") || super.isProbablyDeterministic(sql);
                }
            }.execute();
        }
        Path copy = Files.createDirectories(Path.of("target/transcripts")).resolve(file.getFileName());
        assertThat(Files.writeString(copy, printed.toString()))
                .usingCharset(UTF_8)
                .hasContent(expected);
    }

    /** With the tables that the transcripts read. */
    public static Engine engine() {
        return new Engine(Map.of("shop", tables()), EngineOptions.defaults(null));
    }

    static MemorySource tables() {
        List<List<Object>> users =
                new ArrayList<>(List.of(row(1L, "Ana", "PT"), row(2L, "李四", "CN"), row(3L, "Zoë", null)));
        LongStream.range(100, 200).forEach(id -> users.add(row(id, "user" + id, "DE")));
        return new MemorySource()
                .add("users", List.of("*id BIGINT", "name VARCHAR", "country VARCHAR"), users)
                .add(
                        "orders",
                        List.of(
                                "id BIGINT",
                                "user_id INTEGER",
                                "price DECIMAL(19,2)",
                                "note VARCHAR",
                                "_offset BIGINT",
                                "_timestamp TIMESTAMP",
                                "~partition INTEGER",
                                "~offset BIGINT"),
                        List.of(
                                row(10L, 1L, new BigDecimal("0.10"), "杭州", 0L, 1700000000123L, 0L, 0L),
                                row(11L, 1L, new BigDecimal("0.20"), "🙂", 1L, 1700000060000L, 0L, 1L),
                                row(
                                        12L,
                                        2L,
                                        new BigDecimal("12345678901234567.89"),
                                        "\uFF5E",
                                        2L,
                                        1700090000000L,
                                        1L,
                                        2L),
                                row(13L, null, null, null, 3L, -1L, 1L, 3L)))
                .add(
                        "payments",
                        List.of("id BIGINT", "paid BOOLEAN", "_offset BIGINT"),
                        List.of(row(11L, true, 0L), row(12L, false, 7L)))
                .add(
                        "fields",
                        List.of(
                                "value INTEGER",
                                "date DATE",
                                "user VARCHAR",
                                "position INTEGER",
                                "Case VARCHAR",
                                "CASE VARCHAR",
                                "timestamp VARCHAR"),
                        List.of(row(1L, 19000L, "bob", 5L, "upper", "all upper", "2024-03-01T00:30:00+02:00")))
                .add(
                        "nested",
                        List.of(
                                "id BIGINT",
                                "box ROW(w BIGINT, W BIGINT, lid ROW(tint VARCHAR, id BIGINT))",
                                "tags VARCHAR ARRAY",
                                "items ROW(sku VARCHAR, n BIGINT) ARRAY",
                                "labels MAP<VARCHAR, BIGINT>",
                                "~_headers ROW(key VARCHAR, value VARBINARY) ARRAY"),
                        List.of(
                                row(
                                        1L,
                                        row(5L, 6L, row("red", 9L)),
                                        row("a", null, "b"),
                                        row(row("x", 2L), row("y", 3L)),
                                        Map.of("k", 7L),
                                        row(row("h", Binary.ofText("old")), row("h", Binary.ofText("new")))),
                                row(2L, null, row(), null, null, row())))
                .add(
                        "dirty",
                        List.of("id BIGINT", "n BIGINT", "kind VARCHAR"),
                        List.of(row(1L, 1L, "a"), row(2L, BAD, "b"), row(3L, 4L, "a")))
                .add("shop.order-lines.v2", List.of("n BIGINT"), List.of(row(1L)))
                .add("Twin", List.of("n BIGINT"), List.of(row(1L)))
                .add("twin", List.of("n BIGINT"), List.of(row(2L)));
    }
}
