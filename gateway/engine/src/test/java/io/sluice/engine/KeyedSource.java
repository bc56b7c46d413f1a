package io.sluice.engine;

import com.google.common.collect.Lists;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.api.write.WriteKind;
import io.sluice.api.write.WriteRequest;
import io.sluice.api.write.WriteTarget;
import io.sluice.api.write.Writing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A writable store of one table, whose first column is its key. Its scans see rows that are written while they run. */
final class KeyedSource implements Source, Table, WriteTarget {
    final ConcurrentSkipListMap<Long, List<Object>> rows = new ConcurrentSkipListMap<>();
    final AtomicInteger conflictsToCome = new AtomicInteger();
    volatile Runnable beforeCommit = () -> {};
    int writeCalls;

    private final boolean isAtomic;
    private final List<Column> columns;

    private record Whole() implements Split {}

    KeyedSource(boolean isAtomic, String... columns) {
        this.isAtomic = isAtomic;
        this.columns = Stream.of(columns)
                .map(column -> column.split(" ", 2))
                .map(parts -> Column.of(parts[0], DataType.parse(parts[1])))
                .toList();
    }

    @Override
    public Set<String> tableNames() {
        return Set.of("t");
    }

    @Override
    public Optional<Table> table(String name) {
        return Optional.of(this);
    }

    @Override
    public WriteTarget writeTarget(String name) {
        return this;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public void check(WriteKind kind, List<Column> named) {}

    @Override
    public List<String> check() {
        return List.of();
    }

    @Override
    public Table rows() {
        return this;
    }

    @Override
    public List<Column> identity() {
        return columns.subList(0, 1);
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        return List.of(new Whole());
    }

    @Override
    public void close() {}

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        return new SplitReader() {
            private long last = Long.MIN_VALUE;

            @Override
            public Batch next() {
                Map.Entry<Long, List<Object>> next = rows.higherEntry(last);
                if (next == null) {
                    return null;
                }
                last = next.getKey();
                return Batch.ofRows(
                        Lists.transform(request.columns(), Column::type),
                        List.of(Lists.transform(
                                request.columns(), column -> next.getValue().get(columns.indexOf(column)))));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Writing startWriting(QueryContext context) {
        return new Writing() {
            private final Map<Long, List<Object>> target = isAtomic ? new HashMap<>(rows) : rows;
            private long sent;
            private boolean committed;

            @Override
            public boolean isAtomic() {
                return isAtomic;
            }

            @Override
            public void write(WriteRequest request, Batch batch) {
                writeCalls++;
                if (conflictsToCome.getAndDecrement() > 0) {
                    throw new SluiceException(ErrorCode.WRITE_CONFLICT, "The row has changed");
                }
                for (int row = 0; row < batch.size(); row++) {
                    apply(request, batch.row(row));
                    sent++;
                }
            }

            private void apply(WriteRequest request, List<Object> values) {
                int first = request.kind().choosesRows() ? 1 : 0;
                Long key = (Long) values.get(first == 1 ? 0 : request.columns().indexOf(columns.get(0)));
                if (request.kind() == WriteKind.INSERT && target.containsKey(key)) {
                    throw new SluiceException(ErrorCode.DUPLICATE_KEY, "The key " + key + " exists");
                }
                List<Object> row = new ArrayList<>(target.getOrDefault(key, Collections.nCopies(columns.size(), null)));
                for (int place = first; place < values.size(); place++) {
                    row.set(columns.indexOf(request.columns().get(place - first)), values.get(place));
                }
                target.compute(key, (same, earlier) -> request.kind() == WriteKind.DELETE ? null : row);
            }

            @Override
            public void commit() {
                beforeCommit.run();
                if (isAtomic) {
                    rows.clear();
                    rows.putAll(target);
                }
                committed = true;
            }

            @Override
            public long rowsWritten() {
                return isAtomic && !committed ? 0 : sent;
            }

            @Override
            public long rowsInDoubt() {
                return 0;
            }

            @Override
            public void close() {}
        };
    }
}
