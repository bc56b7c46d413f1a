package io.sluice.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.type.DataType;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.Catalog;
import io.sluice.engine.Description;
import io.sluice.engine.Principal;
import io.sluice.engine.Query;
import io.sluice.engine.ResultColumn;
import io.sluice.engine.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * An engine session with results that a real one cannot give on demand. Its statements:
 *
 * <ul>
 *   <li>{@code count N [end|stall|fail|crash]}: the numbers from 0 to N - 1, and then that
 *   <li>{@code late}: the number 0, after a second and a half
 *   <li>{@code given}: the rows of {@link Engine#give}
 *   <li>{@code echo ? ...}: the class and text of each parameter
 *   <li>{@code use NAME}: no result
 * </ul>
 */
public final class FakeSession implements Session {
    /** What the sessions share, and what a test can see of them. */
    public static final class Engine {
        private final List<FakeQuery> queries = new CopyOnWriteArrayList<>();
        private volatile List<ResultColumn> givenColumns = List.of();
        private volatile Batch given = Batch.EMPTY;

        public Session openSession(Principal principal) {
            return new FakeSession(this, principal);
        }

        /** Sets the rows of {@code given}, whose columns are the fields of a {@code ROW(...)} type. */
        public void give(String layout, List<? extends List<?>> rows) {
            givenColumns = DataType.parse(layout).fields().stream()
                    .map(field -> new ResultColumn(field.name(), field.type(), true))
                    .toList();
            given = Batch.ofRows(givenColumns.stream().map(ResultColumn::type).toList(), rows);
        }

        public int started() {
            return queries.size();
        }

        public long running() {
            return queries.stream().filter(query -> query.closed.getCount() > 0).count();
        }

        public long rowsMade() {
            return queries.stream().mapToLong(query -> query.position).sum();
        }
    }

    private static final List<ResultColumn> NUMBER = List.of(new ResultColumn("n", DataType.BIGINT, false));
    private static final List<ResultColumn> TEXT = List.of(new ResultColumn("text", DataType.VARCHAR, true));

    private final Engine engine;
    private final Principal principal;
    private volatile String schema = "kafka";

    private FakeSession(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
    }

    @Override
    public Principal principal() {
        return principal;
    }

    @Override
    public Catalog catalog() {
        return new Catalog() {
            @Override
            public List<String> schemas() {
                return List.of("kafka", "down", "system");
            }

            @Override
            public List<String> tables(String name) {
                return switch (name) {
                    case "kafka" -> List.of("a1b", "a_b", "broken");
                    case "system" -> List.of("queries");
                    default -> throw new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, "The store is down");
                };
            }

            @Override
            public List<Column> columns(String name, String table) {
                return switch (table) {
                    case "a_b" ->
                        List.of(
                                Column.of("x", DataType.decimal(19, 2)),
                                Column.of("box", DataType.parse("ROW(w INT)")));
                    case "broken" -> throw new SluiceException(ErrorCode.SOURCE_REFUSED, "The topic is not readable");
                    default -> List.of(Column.of("y", DataType.BIGINT));
                };
            }

            @Override
            public List<Column> key(String name, String table) {
                return columns(name, table).subList(0, 1);
            }
        };
    }

    @Override
    public String defaultSchema() {
        return schema;
    }

    @Override
    public void useSchema(String name) {
        if (!catalog().schemas().contains(name)) {
            throw new SluiceException(ErrorCode.UNKNOWN_SCHEMA, "There is no schema " + name);
        }
        schema = name;
    }

    @Override
    public void set(String name, String value) {
        throw new SluiceException(ErrorCode.UNKNOWN_OBJECT, "There is no setting " + name);
    }

    @Override
    public Map<String, String> settings() {
        return Map.of();
    }

    @Override
    public Description describe(String sql) {
        List<String> words = List.of(sql.split(" ", -1));
        return new Description(
                switch (words.get(0)) {
                    case "count", "late" -> NUMBER;
                    case "given" -> engine.givenColumns;
                    case "echo", "schema", "SHOW" -> TEXT;
                    case "use" -> List.of();
                    default -> throw new SluiceException(ErrorCode.SYNTAX_ERROR, "Not SQL: " + sql);
                },
                Collections.nCopies(Collections.frequency(words, "?"), DataType.VARCHAR));
    }

    @Override
    public Query execute(String sql, List<Object> parameters, OptionalLong maxRows, Consumer<Query> beforePlanning) {
        FakeQuery query = new FakeQuery(describe(sql).columns());
        List<String> words = List.of(sql.split(" ", -1));
        switch (words.get(0)) {
            case "count" -> {
                query.count = Math.min(Long.parseLong(words.get(1)), maxRows.orElse(Long.MAX_VALUE));
                query.then = words.size() > 2 ? words.get(2) : "end";
            }
            case "late" -> {
                query.count = 1;
                query.readyAt += TimeUnit.MILLISECONDS.toNanos(1500);
            }
            case "given" -> query.fixed = engine.given;
            case "echo" ->
                query.fixed = texts(parameters.stream().map(FakeSession::show).toList());
            case "SHOW" -> query.fixed = texts(List.of());
            case "schema" -> query.fixed = texts(List.of(schema));
            default -> useSchema(words.get(1));
        }
        engine.queries.add(query);
        return query;
    }

    private static Batch texts(List<String> texts) {
        return Batch.ofRows(
                List.of(DataType.VARCHAR), texts.stream().map(List::of).toList());
    }

    private static String show(Object value) {
        if (value instanceof byte[] bytes) {
            return Arrays.toString(bytes);
        }
        return value == null || value instanceof List
                ? String.valueOf(value)
                : value.getClass().getSimpleName() + " " + value;
    }

    /** Leaves the queries alone, so that tests see whether the server closes each of them. */
    @Override
    public void close() {}

    private static final class FakeQuery implements Query {
        private final List<ResultColumn> columns;
        private final CountDownLatch closed = new CountDownLatch(1);
        private long readyAt = System.nanoTime();
        private Batch fixed;
        private long count;
        private String then = "end";
        private volatile long position;

        FakeQuery(List<ResultColumn> columns) {
            this.columns = columns;
        }

        @Override
        public String id() {
            return "fake";
        }

        @Override
        public List<ResultColumn> columns() {
            return columns;
        }

        @Override
        public Batch poll(Duration wait) {
            boolean waits = System.nanoTime() < readyAt || (position == count && then.equals("stall"));
            if (Uninterruptibles.awaitUninterruptibly(closed, waits ? wait : Duration.ZERO)) {
                throw new SluiceException(ErrorCode.CANCELLED, "The query was cancelled");
            }
            if (waits) {
                return Batch.EMPTY;
            }
            if (position < count) {
                long start = position;
                position = Math.min(count, start + 1000);
                return Batch.ofRows(
                        List.of(DataType.BIGINT),
                        LongStream.range(start, position).mapToObj(List::of).toList());
            }
            Batch last = fixed;
            fixed = null;
            return switch (then) {
                case "fail" -> throw new SluiceException(ErrorCode.BAD_RECORD, "Record 7 is bad");
                case "crash" -> throw new NullPointerException("a secret");
                default -> last;
            };
        }

        @Override
        public List<String> warnings() {
            return List.of();
        }

        @Override
        public void close() {
            closed.countDown();
        }
    }

    @Override
    public BatchOutcome executeBatch(List<BatchEntry> entries, Consumer<Query> beforePlanning) {
        List<Long> counts = new ArrayList<>();
        for (BatchEntry entry : entries) {
            try (Query query = execute(entry.sql(), entry.parameters(), OptionalLong.empty(), beforePlanning)) {
                if (!query.columns().isEmpty()) {
                    return new BatchOutcome(
                            counts,
                            new SluiceException(
                                    ErrorCode.INVALID_QUERY, "A statement that returns rows cannot run in a batch"));
                }
                counts.add(query.updateCount());
            }
        }
        return new BatchOutcome(counts, null);
    }

    @Override
    public long writesSoFar() {
        return 0;
    }
}
