package io.sluice.bench;

import static io.sluice.bench.Answer.Cell.FRACTION;
import static io.sluice.bench.Answer.Cell.TEXT;
import static io.sluice.bench.Answer.Cell.TRUTH;
import static io.sluice.bench.Answer.Cell.WHOLE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;

import io.sluice.bench.Answer.Cell;
import io.sluice.bench.Events.Event;
import io.sluice.bench.Workload.Shape;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The queries on {@link Events}. */
final class KafkaWorkloads {
    private static final String FIELDS = "id, user_id, query, pv, amount, country, device, url, clicked, duration_ms";
    private static final List<Cell> EVENT = List.of(WHOLE, TEXT, TEXT, WHOLE, FRACTION, TEXT, TEXT, TEXT, TRUTH, WHOLE);

    private KafkaWorkloads() {}

    static List<Workload> all() {
        return List.of(
                new Workload(
                        "constant",
                        "SELECT of a new constant",
                        Events.JSON,
                        Shape.SMALL,
                        run -> "SELECT " + run,
                        List.of(WHOLE),
                        (run, answer) ->
                                answer.rows() == 1 && answer.checksum() == Answer.checksum(Stream.of(List.of(run)))),
                exact(
                        "count",
                        "COUNT(*)",
                        Shape.FULL_SCAN,
                        "SELECT COUNT(*) FROM kafka.events",
                        List.of(WHOLE),
                        () -> Stream.of(List.of((long) Events.RECORDS))),
                exact(
                        "group-by",
                        "Group by country: count, sum",
                        Shape.FULL_SCAN,
                        "SELECT country, COUNT(*), SUM(pv) FROM kafka.events GROUP BY country",
                        List.of(TEXT, WHOLE, WHOLE),
                        () -> views(Event::country)
                                .map(group -> List.of(
                                        group.getKey(),
                                        group.getValue().getCount(),
                                        group.getValue().getSum()))),
                exact(
                        "top-10",
                        "Top 10 of 200,000 groups",
                        Shape.FULL_SCAN,
                        "SELECT user_id, SUM(pv) AS total FROM kafka.events GROUP BY user_id ORDER BY total DESC, user_id LIMIT 10",
                        List.of(TEXT, WHOLE),
                        KafkaWorkloads::topUsers),
                exact(
                        "filter",
                        "Filter on two payload fields",
                        Shape.FULL_SCAN,
                        "SELECT " + FIELDS + " FROM kafka.events WHERE query = 'term 42' AND country = 'DE'",
                        EVENT,
                        () -> Events.all()
                                .filter(event -> event.query().equals("term 42")
                                        && event.country().equals("DE"))
                                .map(Event::values)),
                any("limit", "SELECT * with LIMIT 10", Shape.SMALL, "*", 10),
                exact(
                        "offsets",
                        "100 offsets of one partition",
                        Shape.SMALL,
                        "SELECT " + FIELDS
                                + " FROM kafka.events WHERE _partition = 1 AND _offset BETWEEN 500000 AND 500099",
                        EVENT,
                        () -> Events.all()
                                .filter(event -> event.partition() == 1)
                                .skip(500_000)
                                .limit(100)
                                .map(Event::values)),
                any("export", "Export 1,000,000 rows of 10 columns", Shape.EXPORT, FIELDS, 1_000_000));
    }

    private static Stream<Map.Entry<String, LongSummaryStatistics>> views(Function<Event, String> key) {
        return Events.all().collect(groupingBy(key, summarizingLong(Event::pageViews))).entrySet().stream();
    }

    private static Stream<List<Object>> topUsers() {
        Comparator<Map.Entry<String, LongSummaryStatistics>> mostViews =
                Comparator.comparingLong(user -> -user.getValue().getSum());
        return views(Event::userId)
                .sorted(mostViews.thenComparing(Map.Entry::getKey))
                .limit(10)
                .map(user -> List.of(user.getKey(), user.getValue().getSum()));
    }

    private static Workload exact(
            String name, String title, Shape shape, String sql, List<Cell> cells, Supplier<Stream<List<Object>>> rows) {
        return Workload.exact(name, title, Events.JSON, shape, sql, cells, rows);
    }

    /** Without an order, any records will do, as long as each is whole and comes once. */
    private static Workload any(String name, String title, Shape shape, String columns, int count) {
        return new Workload(
                name,
                title,
                Events.JSON,
                shape,
                run -> "SELECT " + columns + " FROM kafka.events LIMIT " + count,
                EVENT,
                (run, answer) -> answer.rows() == count
                        && answer.checksum()
                                == Answer.checksum(answer.firstColumn()
                                        .distinct()
                                        .mapToObj(id -> Events.event(id).values())));
    }
}
