package io.sluice.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import io.sluice.api.batch.Batch;
import io.sluice.engine.Engine;
import io.sluice.engine.EngineOptions;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.Session;
import io.sluice.engine.definition.DefinitionParser;
import io.sluice.engine.syntax.StatementParser;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Statements, from the lexer alone to a whole run in an engine that has no source. */
final class SqlChecks {
    private static final Supplier<Engine> ENGINE =
            Suppliers.memoize(() -> new Engine(Map.of(), EngineOptions.defaults("system")));

    private SqlChecks() {}

    static void statement(byte[] input) {
        String sql = new String(input, UTF_8);
        StatementParser.writesRows(sql);
        TextChecks.refusedOrDone(() -> StatementParser.parse(sql));
    }

    /** Definitions are stored as these statements. */
    static void definition(byte[] input) {
        TextChecks.refusedOrDone(() -> DefinitionParser.parse(new String(input, UTF_8)));
    }

    static void query(byte[] input) {
        try (Session session = ENGINE.get().openSession(Principal.ANONYMOUS)) {
            TextChecks.refusedOrDone(() -> {
                try (Query query =
                        session.execute("SELECT " + new String(input, UTF_8), List.of(), OptionalLong.of(100))) {
                    for (Batch batch; (batch = query.poll(Duration.ofSeconds(1))) != null; ) {
                        IntStream.range(0, batch.size()).forEach(batch::row);
                    }
                }
            });
        }
    }
}
