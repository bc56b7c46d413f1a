package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.ShopFactory;
import io.sluice.server.config.SparkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The engine's transcripts and its random queries give the same rows, or the same SQLSTATE, on both engines. */
@Timeout(3600)
class SparkAnswersTest {
    private static final int RANDOM_QUERIES = Integer.getInteger("spark.queries", SparkWorld.IS_FULL ? 400 : 20);

    /** The short form runs one in so many of the transcripts' statements that reach Spark. */
    private static final int STRIDE = SparkWorld.IS_FULL ? 1 : 4;

    private static BothEngines engines() throws Exception {
        SparkSettings spark = new SparkSettings(SparkWorld.shared().spark.url(), null);
        return new BothEngines(new Engine(
                Map.of("shop", new ShopFactory().create("shop", new ShopFactory.Settings())),
                EngineOptions.defaults(null).with(new EngineOptions.Spark(spark.newCluster(), spark.autoAboveRows()))));
    }

    @Test
    void theTranscripts() throws Exception {
        SoftAssertions all = new SoftAssertions();
        int onSpark = 0;
        for (Path file : PostgresTranscriptTest.transcripts()) {
            try (BothEngines engines = engines()) {
                for (String sql : PostgresTranscriptTest.statementsOf(Files.readString(file))) {
                    if (sql.matches("(?is)(SET|RESET|USE) .*") || (engines.usesSpark(sql) && onSpark++ % STRIDE == 0)) {
                        all.check(() -> engines.same(sql));
                    }
                }
            }
        }
        all.assertAll();
        assertThat(onSpark).isGreaterThan(50);
    }

    @Test
    void randomQueries() throws Exception {
        SoftAssertions all = new SoftAssertions();
        try (BothEngines engines = engines()) {
            List<String> queries = ShopFactory.randomQueries(Long.getLong("spark.seed", 1), RANDOM_QUERIES).stream()
                    .filter(engines::usesSpark)
                    .toList();
            assertThat(queries).hasSizeGreaterThan(RANDOM_QUERIES / 2);
            for (String sql : queries) {
                all.check(() -> assertThat(engines.same(sql).warnings()).as(sql).isEmpty());
            }
        }
        all.assertAll();
    }
}
