package io.sluice.engine;

import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.function.Casts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Runs statements to their ends. */
final class Results {
    private Results() {}

    static List<List<Object>> rows(Session session, String sql, Object... parameters) {
        try (Query query = session.execute(sql, Arrays.asList(parameters), OptionalLong.empty())) {
            return rows(query);
        }
    }

    static List<List<Object>> rows(Query query) {
        List<List<Object>> rows = new ArrayList<>();
        for (Batch batch; (batch = query.poll(Duration.ofSeconds(1))) != null; ) {
            IntStream.range(0, batch.size()).mapToObj(batch::row).forEach(rows::add);
        }
        return rows;
    }

    /** As a transcript shows it. */
    static String text(Object value, DataType type) {
        if (value == null) {
            return "NULL";
        }
        boolean plain = type.isNested() || type.kind() == DataType.Kind.VARBINARY;
        return plain ? value.toString() : value.equals("") ? "''" : (String) Casts.cast(value, type, DataType.VARCHAR);
    }
}
