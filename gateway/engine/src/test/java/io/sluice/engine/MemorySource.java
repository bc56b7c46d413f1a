package io.sluice.engine;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Tables in memory that use every freedom of the adapter API: many small splits, empty batches, exact pruning. */
final class MemorySource implements Source {
    /** Stands for a value that cannot be read. */
    static final Object BAD = new Object();

    final Map<String, Table> tables = new ConcurrentHashMap<>();
    final AtomicInteger openReaders = new AtomicInteger();
    final AtomicInteger timesPlanned = new AtomicInteger();
    volatile boolean isEndlessToLearn;
    private final AtomicInteger batches = new AtomicInteger();

    /** Columns are "name TYPE". One whose name starts with "_" is metadata, with "~" hidden, and with "*" the key. */
    MemorySource add(String name, List<String> columns, List<? extends List<?>> rows) {
        List<Column> parsed = new ArrayList<>();
        List<String> key = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(" ", 2);
            Column.Role role = column.startsWith("~")
                    ? Column.Role.HIDDEN
                    : column.startsWith("_") ? Column.Role.METADATA : Column.Role.DATA;
            parsed.add(new Column(parts[0].replaceFirst("^[~*]", ""), DataType.parse(parts[1]), role, ""));
            if (column.startsWith("*")) {
                key.add(parts[0].substring(1));
            }
        }
        parsed.add(Column.ERROR);
        tables.put(name, new Rows(parsed, key, rows));
        return this;
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    @Override
    public Set<String> tableNames() {
        return tables.keySet();
    }

    @Override
    public Optional<Table> table(String name) {
        return Optional.ofNullable(tables.get(name));
    }

    @Override
    public Optional<Table> table(String name, Runnable checkCancelled) {
        while (isEndlessToLearn) {
            checkCancelled.run();
        }
        return table(name);
    }

    @Override
    public List<String> check() {
        return List.of();
    }

    @Override
    public void close() {}

    private record Part(int start, int end) implements Split {}

    private final class Rows implements Table {
        private final List<Column> columns;
        private final List<String> key;
        private final List<? extends List<?>> rows;

        Rows(List<Column> columns, List<String> key, List<? extends List<?>> rows) {
            this.columns = columns;
            this.key = key;
            this.rows = rows;
        }

        @Override
        public List<Column> columns() {
            return columns;
        }

        @Override
        public Optional<Blueprint> blueprint() {
            return Optional.of(new Blueprint(Map.of(), null));
        }

        @Override
        public List<String> primaryKey() {
            return key;
        }

        @Override
        public Table withColumnsNamed(Set<String> identifiers) {
            timesPlanned.incrementAndGet();
            return this;
        }

        @Override
        public OptionalLong estimateRows(Constraint constraint) {
            return OptionalLong.of(rows.size());
        }

        @Override
        public boolean enforces(Constraint constraint) {
            return true;
        }

        @Override
        public List<Split> splits(ScanRequest request, QueryContext context) {
            return IntStream.range(0, 3)
                    .<Split>mapToObj(part -> new Part(
                            (int) ((long) rows.size() * part / 3), (int) ((long) rows.size() * (part + 1) / 3)))
                    .toList();
        }

        @Override
        public SplitReader open(Split split, ScanRequest request, QueryContext context) {
            Part part = (Part) split;
            int batchRows = Math.max(2, Math.min(Batch.TARGET_ROWS, rows.size() / 7));
            long limit = request.order().isEmpty() ? request.limit().orElse(Long.MAX_VALUE) : Long.MAX_VALUE;
            Iterator<? extends List<?>> remaining = IntStream.range(part.start, part.end)
                    .mapToObj(rows::get)
                    .filter(row -> passes(row, request.constraint()))
                    .limit(limit)
                    .iterator();
            openReaders.incrementAndGet();
            return new SplitReader() {
                private int calls = part.start == 0 ? 1 : 0;

                @Override
                public Batch next() {
                    if (calls++ % 5 == 0) {
                        return Batch.EMPTY;
                    }
                    List<List<?>> some = Lists.newArrayList(Iterators.limit(remaining, batchRows));
                    context.countRead(some.size(), 0);
                    return some.isEmpty() ? null : batch(some, request.columns());
                }

                @Override
                public void close() {
                    openReaders.decrementAndGet();
                }
            };
        }

        private boolean passes(List<?> row, Constraint constraint) {
            return constraint.columns().entrySet().stream().allMatch(entry -> {
                Object value = row.get(index(entry.getKey()));
                return value == BAD || entry.getValue().contains(value);
            });
        }

        private int index(String name) {
            return Lists.transform(columns, Column::name).indexOf(name);
        }

        private Batch batch(List<List<?>> some, List<Column> wanted) {
            List<BadRow> badRows = new ArrayList<>();
            List<List<Object>> values = new ArrayList<>();
            for (List<?> row : some) {
                BitSet missing = new BitSet();
                List<Object> picked = new ArrayList<>();
                for (Column column : wanted) {
                    int index = index(column.name());
                    missing.set(picked.size(), row.get(index) == BAD);
                    picked.add(
                            row.get(index) == BAD
                                    ? null
                                    : prune(row.get(index), columns.get(index).type(), column.type()));
                }
                if (!missing.isEmpty()) {
                    String reason = "row " + row.get(0) + " is bad";
                    badRows.add(new BadRow(
                            values.size(), missing, reason, () -> new SluiceException(ErrorCode.BAD_RECORD, reason)));
                }
                values.add(picked);
            }
            List<Vector> vectors =
                    Batch.ofRows(Lists.transform(wanted, Column::type), values).columns();
            boolean compact = batches.getAndIncrement() % 2 == 0;
            return new Batch(some.size(), compact ? Lists.transform(vectors, Vector::compact) : vectors, badRows);
        }

        private Object prune(Object value, DataType whole, DataType wanted) {
            if (value == null || wanted.kind() != DataType.Kind.ROW) {
                return value;
            }
            List<Object> fields = new ArrayList<>();
            for (DataType.Field field : wanted.fields()) {
                int index =
                        Lists.transform(whole.fields(), DataType.Field::name).indexOf(field.name());
                fields.add(prune(((List<?>) value).get(index), whole.fieldType(index), field.type()));
            }
            return fields;
        }
    }
}
