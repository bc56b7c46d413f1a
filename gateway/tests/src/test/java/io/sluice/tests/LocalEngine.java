package io.sluice.tests;

import io.sluice.api.batch.Batch;
import io.sluice.engine.Engine;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.server.Gateway;
import io.sluice.server.config.Configuration;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** An engine in this process, bound from the text of a configuration file, with one session. */
final class LocalEngine implements AutoCloseable {
    private final Engine engine;
    private final Session session;

    LocalEngine(String yaml) {
        engine = Gateway.engine(Configuration.parse(Path.of("sluice.yaml"), yaml, Map.of()));
        session = engine.openSession(Principal.ANONYMOUS);
    }

    /** The rows, with commas between the cells. */
    List<String> rows(String sql) {
        List<String> rows = new ArrayList<>();
        try (Query query = session.execute(sql, List.of(), OptionalLong.empty())) {
            for (Batch batch; (batch = query.poll(Duration.ofSeconds(1))) != null; ) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(String::valueOf).collect(Collectors.joining(",")));
                }
            }
        }
        return rows;
    }

    @Override
    public void close() {
        session.close();
        engine.close();
    }
}
