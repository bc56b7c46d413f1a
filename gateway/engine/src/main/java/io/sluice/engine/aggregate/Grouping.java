package io.sluice.engine.aggregate;

import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.BadRows;
import io.sluice.engine.execution.Batches;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.hash.DistinctRows;
import io.sluice.engine.spill.Buckets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one aggregation. Each thread fills a table of its own. A table that outgrows its memory writes its
 * keys and states to buckets on disk and starts anew, and in the end each bucket is merged by itself.
 */
public final class Grouping {
    private final List<DataType> keyTypes;
    private final List<Integer> keyColumns;
    private final List<Aggregation> aggregations;
    private final Execution execution;
    private final int level;
    private final List<Groups> tables = new ArrayList<>();
    private @Nullable Buckets buckets;

    public Grouping(List<DataType> keyTypes, List<Aggregation> aggregations, Execution execution) {
        this(keyTypes, aggregations, execution, 0);
    }

    private Grouping(List<DataType> keyTypes, List<Aggregation> aggregations, Execution execution, int level) {
        this.keyTypes = keyTypes;
        this.keyColumns = IntStream.range(0, keyTypes.size()).boxed().toList();
        this.aggregations = aggregations;
        this.execution = execution;
        this.level = level;
    }

    /** A table for one thread. */
    public synchronized Groups newTable() {
        Groups table = new Groups();
        tables.add(table);
        return table;
    }

    /** The keys and results, once all threads have finished. There must be a table. */
    public List<Partition> finish() {
        Groups all = tables.get(0);
        for (Groups other : tables.subList(1, tables.size())) {
            if (buckets == null) {
                other.drainTo(all::load);
            } else {
                other.spill();
            }
        }
        if (buckets == null) {
            Partition results = () -> Partition.reader(all.results());
            return List.of(results.closing(all::clear));
        }
        all.spill();
        Buckets spilled = buckets;
        return spilled.finish().stream()
                .map(run -> merged(run.closing(spilled::release)))
                .toList();
    }

    private Partition merged(Partition states) {
        return () -> {
            Grouping next = new Grouping(keyTypes, aggregations, execution, level + 1);
            execution.read(states.open(), next.newTable()::load);
            return Partition.inTurn(next.finish().iterator());
        };
    }

    private synchronized Buckets buckets(Batch states) {
        if (buckets == null) {
            buckets = new Buckets(states.columns().stream().map(Vector::type).toList(), keyColumns, level, execution);
        }
        return buckets;
    }

    /** Batches given to a table start with the key columns. */
    public final class Groups {
        private final Memory memory = execution.memory().share("the values of one group");
        private DistinctRows keys = new DistinctRows(keyTypes);
        private List<Accumulator> accumulators = newAccumulators();

        private Groups() {}

        private List<Accumulator> newAccumulators() {
            return aggregations.stream()
                    .map(aggregation -> aggregation.accumulators().apply(execution))
                    .toList();
        }

        /** Adds rows of the input to all aggregations that are not DISTINCT. */
        public void add(Batch batch) {
            int[] groups = groups(batch);
            for (int index = 0; index < accumulators.size(); index++) {
                if (!aggregations.get(index).distinct()) {
                    aggregations.get(index).add(accumulators.get(index), groups, size(), batch);
                }
            }
        }

        /** Adds rows to one aggregation, whose arguments follow the keys. */
        public void addTo(int aggregation, Batch batch) {
            int[] groups = groups(batch);
            List<Vector> arguments =
                    batch.columns().subList(keyTypes.size(), batch.columns().size());
            accumulators.get(aggregation).add(groups, size(), new Batch(batch.size(), arguments));
        }

        private void load(Batch states) {
            int[] groups = groups(states);
            for (int index = 0; index < accumulators.size(); index++) {
                accumulators.get(index).load(groups, size(), states.column(keyTypes.size() + index));
            }
        }

        private int[] groups(Batch batch) {
            // Twice, since any array may double with this batch.
            long needed = 2 * (retainedBytes() + batch.retainedBytes());
            if (!memory.tryResize(needed)) {
                if (size() > 1 && level < Buckets.LEVELS) {
                    spill();
                    needed = 2 * batch.retainedBytes();
                }
                memory.resize(needed);
            }
            return keys.add(BadRows.keep(batch, keyTypes.size()));
        }

        private void spill() {
            drainTo(states -> buckets(states).add(states));
        }

        private void drainTo(Consumer<Batch> sink) {
            execution.read(
                    Partition.reader(pieces(
                            (index, start, end) -> accumulators.get(index).save(start, end))),
                    sink);
            clear();
        }

        private Iterator<Batch> results() {
            return pieces((index, start, end) -> {
                VectorBuilder results = VectorBuilder.of(aggregations.get(index).type(), end - start);
                accumulators.get(index).finish(start, end, results);
                return results.build();
            });
        }

        /** The keys, and a column for each aggregation. No row can be added afterwards. */
        private Iterator<Batch> pieces(ColumnMaker maker) {
            long bytesPerGroup = retainedBytes() / Math.max(1, size());
            Batch all = new Batch(size(), keys.finish().columns());
            return Batches.pieces(size(), group -> bytesPerGroup, (start, end) -> {
                List<Vector> columns = new ArrayList<>(all.slice(start, end).columns());
                for (int index = 0; index < accumulators.size(); index++) {
                    columns.add(maker.make(index, start, end));
                }
                return new Batch(end - start, columns);
            });
        }

        private void clear() {
            keys = new DistinctRows(keyTypes);
            accumulators = newAccumulators();
            memory.resize(0);
        }

        /** With no key there is one group, even of no rows. */
        private int size() {
            return keyTypes.isEmpty() ? 1 : keys.size();
        }

        private long retainedBytes() {
            return keys.retainedBytes()
                    + accumulators.stream()
                            .mapToLong(Accumulator::retainedBytes)
                            .sum();
        }
    }

    private interface ColumnMaker {
        Vector make(int aggregation, int start, int end);
    }
}
