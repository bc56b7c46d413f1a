package io.sluice.engine;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The tables of the transcripts and of the random queries as a plugin, so that another process has the same ones. */
public final class ShopFactory implements SourceFactory<ShopFactory.Settings> {
    public record Settings() {}

    public static List<String> randomQueries(long seed, int count) {
        return Stream.generate(new RandomQueries(new Random(seed))::query)
                .limit(count)
                .toList();
    }

    @Override
    public String type() {
        return "shop";
    }

    @Override
    public Class<Settings> configurationType() {
        return Settings.class;
    }

    @Override
    public Source create(String schemaName, Settings settings) {
        RandomQueries random = new RandomQueries(new Random(1));
        return TranscriptTest.tables()
                .add("t0", RandomQueries.COLUMNS, random.rows(3))
                .add("t1", RandomQueries.COLUMNS, random.rows(12))
                .add("t2", RandomQueries.COLUMNS, random.rows(70));
    }
}
