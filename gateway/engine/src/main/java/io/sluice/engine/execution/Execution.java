package io.sluice.engine.execution;

import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a plan, or of a correlated part of it for one outer row. */
public final class Execution implements AutoCloseable {
    private final QueryState state;

    private final Memory memory;
    private final Map<String, Map<Integer, @Nullable Object>> outerRows;
    private final Map<Object, Optional<Object>> computed = new ConcurrentHashMap<>();

    private final Set<Disk.File> files;
    private final Settings settings;
    private final @Nullable Barrier barrier;
    private Bindings bindings;

    /** Whether a row filter or a mask is computed in this execution. */
    private boolean hasGrants;

    public Execution(QueryState state, Bindings bindings) {
        this.state = state;
        this.bindings = bindings;
        this.memory = state.memory();
        this.outerRows = Map.of();
        this.files = ConcurrentHashMap.newKeySet();
        this.settings = state.settings();
        this.barrier = null;
    }

    private Execution(
            Execution outer,
            Memory memory,
            Map<String, Map<Integer, @Nullable Object>> outerRows,
            Set<Disk.File> files,
            Settings settings,
            @Nullable Barrier barrier) {
        this.state = outer.state;
        this.bindings = outer.bindings;
        this.memory = memory;
        this.outerRows = outerRows;
        this.files = files;
        this.settings = settings;
        this.barrier = barrier;
    }

    /** One of several runs within a statement. The caller closes it. */
    public static Execution partOf(QueryState state, Bindings bindings) {
        Execution whole = new Execution(state, bindings);
        return new Execution(whole, whole.memory.share(), Map.of(), whole.files, whole.settings, null);
    }

    /** For asking operators for their estimates while a query is planned. Every parameter is NULL. */
    public static Execution forEstimates(int parameterCount) {
        return new Execution(
                new QueryState(Settings.defaults(Duration.ofDays(1)), "", Resources.NONE),
                new Bindings(Arrays.asList(new Object[parameterCount]), Instant.now(), Principal.ANONYMOUS, null));
    }

    /** The caller closes the new execution. */
    public Execution withOuterRow(String name, Map<Integer, @Nullable Object> fields) {
        Map<String, Map<Integer, @Nullable Object>> rows = new HashMap<>(outerRows);
        rows.put(name, fields);
        return new Execution(
                this,
                memory.share("the result of a correlated subquery"),
                rows,
                ConcurrentHashMap.newKeySet(),
                settings,
                barrier);
    }

    /** For the lookups of one batch of a stream, which must leave nothing behind. The caller closes it. */
    public Execution forOneBatch() {
        return new Execution(
                this,
                memory.share("the rows that a stream looks up"),
                outerRows,
                ConcurrentHashMap.newKeySet(),
                settings,
                barrier);
    }

    /** Called by a stream's one thread before each batch, since a row filter or a mask can depend on the time. */
    public void keepGrantsCurrent() {
        if (hasGrants) {
            bindings = bindings.at(Instant.now());
            computed.clear();
        }
    }

    /** The part of this execution that works on what the user may not see. It ends with this one. */
    public Execution behindBarrier(String table, boolean restricts) {
        Execution inside = new Execution(
                this,
                memory,
                Map.of(),
                files,
                restricts ? settings.with("time_zone", "UTC", settings) : settings,
                new Barrier(table, state));
        inside.hasGrants = hasGrants || restricts;
        if (state.isStream()) {
            inside.keepGrantsCurrent();
        }
        return inside;
    }

    /** What a source is given. */
    public QueryContext context() {
        return barrier == null ? state : barrier;
    }

    /** A failure as the user may see it. */
    public SluiceException forUser(Throwable failure) {
        SluiceException known = Failures.translate(failure);
        return barrier == null ? known : Barrier.conceal(barrier.table(), known);
    }

    public QueryState state() {
        return state;
    }

    public Settings settings() {
        return settings;
    }

    public Bindings bindings() {
        return bindings;
    }

    public Memory memory() {
        return memory;
    }

    public @Nullable Object outerValue(String name, int field) {
        return Objects.requireNonNull(outerRows.get(name), name).get(field);
    }

    /** Remembers a value that depends on no row. Two threads may both compute it. */
    public @Nullable Object once(Object key, Supplier<@Nullable Object> value) {
        Optional<Object> known = computed.get(key);
        if (known == null) {
            known = Optional.ofNullable(value.get());
            computed.put(key, known);
        }
        return known.orElse(null);
    }

    /** Reads the partitions on all cores, and returns their batches in order. */
    public SplitReader gather(List<Partition> partitions) {
        return switch (partitions.size()) {
            case 0 -> SplitReader.of(List.of());
            case 1 -> partitions.get(0).open();
            default -> new Gather(partitions, this);
        };
    }

    /** Reads the partitions to their ends on all cores. Each thread has its own sink, and there is at least one. */
    public <S extends Consumer<Batch>> List<S> drain(List<Partition> partitions, Supplier<S> newSink) {
        return drain(partitions, newSink, (sink, partition) -> sink);
    }

    /** As above, with one sink for all threads, which is told the index of each batch's partition. */
    public void drain(List<Partition> partitions, BiConsumer<Integer, Batch> sink) {
        drain(partitions, () -> sink, (shared, partition) -> batch -> shared.accept(partition, batch));
    }

    private <S> List<S> drain(
            List<Partition> partitions, Supplier<S> newSink, BiFunction<S, Integer, Consumer<Batch>> forPartition) {
        AtomicInteger next = new AtomicInteger();
        Supplier<S> work = () -> {
            try {
                S sink = newSink.get();
                for (int index = next.getAndIncrement(); index < partitions.size(); index = next.getAndIncrement()) {
                    state.checkCancelled();
                    read(partitions.get(index).open(), forPartition.apply(sink, index));
                }
                return sink;
            } catch (RuntimeException | Error e) {
                throw state.stop(forUser(e));
            }
        };
        List<CompletableFuture<S>> helpers = IntStream.range(1, Math.min(state.parallelism(), partitions.size()))
                .mapToObj(helper -> CompletableFuture.supplyAsync(work, state.threads()))
                .toList();
        List<S> sinks = new ArrayList<>(List.of(work.get()));
        helpers.forEach(helper -> sinks.add(helper.join()));
        return sinks;
    }

    /** Gives each batch that has rows to the sink, and closes the reader. */
    public void read(SplitReader reader, Consumer<Batch> sink) {
        try (reader) {
            for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                state.checkCancelled();
                if (batch.size() > 0) {
                    sink.accept(batch);
                }
                state.proceed();
            }
        }
    }

    /** All rows of the partitions in one batch, in order, held against the query's memory. */
    public Batch collect(List<DataType> types, List<Partition> partitions) {

        try (Memory parts = memory.share()) {
            List<List<Batch>> byPartition = partitions.stream()
                    .<List<Batch>>map(partition -> new ArrayList<>())
                    .toList();
            drain(partitions, (partition, batch) -> {
                // Twice, since the batches are copied into one.
                parts.reserve(2 * Batches.weight(batch));
                byPartition.get(partition).add(batch);
            });
            Batch whole = Batches.concatenate(
                    types, byPartition.stream().flatMap(List::stream).toList(), state);
            parts.resize(0);
            memory.reserve(whole.retainedBytes());
            return whole;
        }
    }

    /** A temporary file, which is deleted with this execution at the latest. */
    public Disk.File newFile() {
        Disk.File file = state.disk().open();
        files.add(file);
        return file;
    }

    @Override
    public void close() {
        memory.close();
        files.forEach(Disk.File::close);
    }
}
