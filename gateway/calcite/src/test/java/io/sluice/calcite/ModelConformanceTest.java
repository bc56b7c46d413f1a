package io.sluice.calcite;

import io.sluice.conformance.TableConformance;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;

/** The database ignores case, so a condition on text that is pushed too eagerly loses rows here. */
class ModelConformanceTest extends TableConformance {
    @TempDir
    static Path directory;

    @Override
    protected Fixture createFixture() throws Exception {
        return new Fixture(
                Company.create(directory).source("DB"),
                "STAFF",
                List.of("ID"),
                LongStream.rangeClosed(1, 200).mapToObj(List::of).toList());
    }
}
