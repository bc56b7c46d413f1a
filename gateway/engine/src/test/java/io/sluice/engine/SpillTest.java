package io.sluice.engine;

import static io.sluice.engine.Bounds.assertFails;
import static io.sluice.engine.Bounds.eventually;
import static io.sluice.engine.Bounds.generated;
import static io.sluice.engine.Bounds.start;
import static io.sluice.engine.MemorySource.BAD;
import static io.sluice.engine.MemorySource.row;
import static io.sluice.engine.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SpillTest {
    private static final int ROWS = 30_000;
    private static final List<Double> DOUBLES = List.of(-0.0, 0.0, Double.NaN, -1.5, Double.NEGATIVE_INFINITY, 1e300);

    private final MemorySource source = new MemorySource()
            .add(
                    "t",
                    List.of(
                            "n BIGINT",
                            "k BIGINT",
                            "skewed BIGINT",
                            "s VARCHAR",
                            "f DOUBLE",
                            "d DECIMAL(30,2)",
                            "v ROW(a VARCHAR ARRAY, m MAP<VARCHAR, BIGINT>)"),
                    generated(
                            ROWS,
                            n -> row(
                                    n,
                                    n % 97 == 0 ? null : n * 7919 % 9000,
                                    n % 4 == 0 ? n : 1,
                                    n % 11 == 0 ? null : "a long prefix é" + n * 31 % 5000,
                                    n % 13 == 0 ? null : DOUBLES.get((int) (n % DOUBLES.size())),
                                    BigDecimal.valueOf(n % 501 - 250, n % 3 == 0 ? -20 : 2)
                                            .setScale(2),
                                    n % 5 == 0 ? null : row(row("x" + n, null), Map.of("k", n)))))
            .add("dirty", List.of("n BIGINT", "x BIGINT"), generated(ROWS, n -> row(n, n == 20_000 ? BAD : n)));

    private final List<Engine> engines = new ArrayList<>();

    @TempDir
    Path directory;

    private Session session(Path spillTo, long diskBytes, long thresholdBytes) {
        engines.add(new Engine(
                Map.of("memory", source),
                new EngineOptions(null, 3, 512 << 20, Duration.ofMinutes(1), AccessPolicy.ALLOW_ALL)
                        .with(
                                new EngineOptions.Spilling(spillTo, diskBytes, thresholdBytes),
                                EngineOptions.Queueing.DEFAULT)));
        return engines.get(engines.size() - 1).openSession(Principal.ANONYMOUS);
    }

    private Session spilling(long diskBytes) {
        return session(directory, diskBytes, 200_000);
    }

    private Session inMemory() {
        return session(directory, 0, Long.MAX_VALUE);
    }

    @AfterEach
    void leavesNothing() {
        for (Engine engine : engines) {
            eventually(() -> engine.reservedBytes() == 0 && engine.spilledBytes() == 0);
            engine.close();
        }
        eventually(() -> source.openReaders.get() == 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t ORDER BY k DESC",
                "SELECT n FROM t ORDER BY s NULLS FIRST, f DESC",
                "SELECT n FROM t ORDER BY f, d DESC",
                "SELECT n, v FROM t ORDER BY d LIMIT 9000 OFFSET 100",
                "SELECT n, RANK() OVER (PARTITION BY k ORDER BY f), MAX(s) OVER (PARTITION BY k ORDER BY f) FROM t",
                "SELECT k, COUNT(*), SUM(d), AVG(n), SUM(n * 0.5e0), MIN(s), MAX(f + 0), MAX(d), BIT_XOR(n), VAR_SAMP(n),"
                        + " ARG_MAX(v, n), ARRAY_AGG(s ORDER BY n DESC), STRING_AGG(s, '|' ORDER BY n), MEDIAN(n)"
                        + " FROM t GROUP BY k ORDER BY k",
                "SELECT COUNT(DISTINCT s), SUM(DISTINCT k), COUNT(DISTINCT n) FILTER (WHERE k > 5), COUNT(*) FROM t",
                "SELECT k, COUNT(DISTINCT f), COUNT(DISTINCT s), MIN(n) FROM t GROUP BY k ORDER BY k",
                "SELECT COUNT(*), SUM(k) FROM (SELECT DISTINCT k, s, v FROM t)",
                "SELECT COUNT(*), SUM(a.n * b.n), MAX(b.s) FROM t a JOIN t b ON a.k = b.k",
                "SELECT COUNT(*), COUNT(a.n), COUNT(b.n) FROM t a FULL JOIN t b ON a.k = b.k AND a.n < b.n",
                "SELECT COUNT(*), SUM(a.n), SUM(b.n) FROM t a RIGHT JOIN t b ON a.n = b.skewed AND b.n > 29000",
                "SELECT COUNT(*), SUM(a.n), SUM(b.n) FROM t a FULL JOIN t b ON a.n = b.skewed AND b.n * a.n < 9000",
                "SELECT COUNT(*), SUM(n) FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.skewed = a.n AND b.n > a.k)",
                "SELECT COUNT(*), SUM(n) FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.skewed = a.n AND b.n > a.k)",
                "SELECT COUNT(*), SUM(a.n), SUM(b.n) FROM (SELECT n FROM t WHERE n * 2 < 100) a"
                        + " FULL JOIN (SELECT n FROM t WHERE n * 2 > 9) b ON a.n * 30 > b.n + 99",
            })
    void givesTheSameRowsInTheSameOrderOnDisk(String sql) {
        assertThat(rows(spilling(1 << 30), sql)).isEqualTo(rows(inMemory(), sql));
        assertFails(ErrorCode.DISK_FULL, "engine.spill-mb", () -> rows(spilling(0), sql));
    }

    @Test
    void aBadRowMattersOnlyIfItSurvives() {
        Session session = spilling(1 << 30);
        assertThat(rows(session, "SELECT x FROM dirty ORDER BY -n LIMIT 9999")).hasSize(9999);
        assertFails(
                ErrorCode.BAD_RECORD, "row 20000", () -> rows(session, "SELECT x FROM dirty ORDER BY -n LIMIT 10000"));
        assertFails(ErrorCode.BAD_RECORD, "row 20000", () -> rows(session, "SELECT n FROM dirty ORDER BY x"));
        String join = "SELECT COUNT(a.x + b.x) FROM dirty a JOIN dirty b ON a.n = b.n AND a.n + b.n <> ";
        assertThat(rows(session, join + 40_000)).hasToString("[[29999]]");
        assertFails(ErrorCode.BAD_RECORD, "row 20000", () -> rows(session, join + 2));
    }

    @Test
    void aDirectoryThatCannotBeWrittenFailsOnlyWhatSpills() throws IOException {
        Session session = session(Files.createFile(directory.resolve("file")), 1 << 30, 200_000);
        assertFails(ErrorCode.DISK_FULL, "engine.spill-directory", () -> rows(session, "SELECT n FROM t ORDER BY s"));
        assertThat(rows(session, "SELECT MAX(n) FROM t")).hasToString("[[29999]]");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void filesArePrivateAndNamelessAndGoWithTheirQuery() throws IOException {
        try (Query query = start(spilling(1 << 30), "SELECT * FROM t ORDER BY s")) {
            assertThat(query.poll(Duration.ofSeconds(30)).size()).isPositive();
            // With no name, nothing is left to clean up after the process is killed.
            assertThat(directory).isEmptyDirectory();
            assertThat(permissionsOfOpenFiles()).containsOnly("rw-------");
        }
        eventually(() -> permissionsOfOpenFiles().isEmpty());
    }

    private List<String> permissionsOfOpenFiles() throws IOException {
        List<String> permissions = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).startsWith(directory)) {
                        permissions.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(descriptor)));
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not open.
                }
            }
        }
        return permissions;
    }
}
