package io.sluice.engine.operator;

import com.google.common.collect.Lists;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.type.DataType;
import io.sluice.engine.SparkJob;
import io.sluice.engine.SparkScan;
import io.sluice.engine.catalog.FoundTable;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.ForwardingContext;
import io.sluice.engine.expression.ColumnValue;
import io.sluice.engine.expression.Condition;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A scan that Spark's executors read. Its request and its splits are made as for any other scan.
 *
 * @param columns as Spark declares them
 * @param fields what the view shows of the scan's columns
 * @param condition on those fields
 */
public record SparkView(
        String name,
        String columns,
        FoundTable found,
        Blueprint blueprint,
        ScanOperator scan,
        List<ColumnValue> fields,
        Condition condition) {
    /** The splits are cut as for one thread for each so many rows, which keeps a lost task cheap. */
    private static final long ROWS_PER_THREAD = 1_000_000;

    private static final long MIN_THREADS = 4;
    private static final long MAX_THREADS = 25_000;

    /** A view whose splits are fixed, and its line in EXPLAIN. */
    record Fixed(Supplier<SparkJob.View> view, Stage stage) {}

    private ScanRequest request(Execution execution) {
        return scan.request(
                execution,
                Demand.ALL
                        .and(condition.columnValues(execution))
                        .through(place -> fields.get(place).path().isEmpty()
                                ? fields.get(place).column()
                                : -1));
    }

    /** A table's own guess asks nothing of the store, and so knows no offset for a time. Where it matters, the splits tell. */
    public double estimateRowsRead(Execution execution) {
        ScanRequest request = request(execution);
        long guess = guessRows(request);
        if (guess <= execution.state().spark().autoAboveRows()
                || request.constraint().isAll()) {
            return (double) guess;
        }
        List<OptionalLong> sizes = Lists.transform(splits(request, execution), Split::maxRows);
        return sizes.stream().allMatch(OptionalLong::isPresent)
                ? sizes.stream()
                        .mapToDouble(size -> (double) size.orElseThrow())
                        .sum()
                : (double) guess;
    }

    private long guessRows(ScanRequest request) {
        return scan.table().estimateRows(request.constraint()).orElse(0);
    }

    private List<Split> splits(ScanRequest request, Execution execution) {
        long threads = Math.max(MIN_THREADS, Math.min(MAX_THREADS, guessRows(request) / ROWS_PER_THREAD));
        return request.constraint().isNone() || !condition.canBeTrue(execution)
                ? List.of()
                : scan.table().splits(request, new Cutting(scan.context(execution), (int) threads));
    }

    Fixed fix(Execution execution) {
        ScanRequest request = request(execution);
        List<Split> splits = splits(request, execution);
        List<String> names = Lists.transform(request.columns(), Column::name);
        Supplier<SparkScan> shipped = () -> new SparkScan(
                found.schema(),
                execution.state().storeId(found.schema()),
                found.name(),
                blueprint,
                request.columns().stream()
                        .map(column -> new SparkScan.Requested(column.name(), wholeType(column), column.type()))
                        .toList(),
                request.constraint(),
                fields.stream()
                        .map(field -> new SparkScan.Field(
                                names.indexOf(scan.outputs().get(field.column()).name()), field.path()))
                        .toList(),
                scan.isLenient(execution),
                execution.settings().readsUncommitted());
        return new Fixed(
                () -> new SparkJob.View(name, columns, shipped.get(), splits),
                new Stage(() -> scan.describe(request, splits) + "; as " + name, List.of(), List::of));
    }

    private DataType wholeType(Column requested) {
        return scan.table().columns().stream()
                .filter(column -> column.name().equals(requested.name()))
                .findFirst()
                .orElseThrow()
                .type();
    }

    /** The query as a table sees it that cuts splits for a cluster. */
    private record Cutting(QueryContext query, int parallelism) implements ForwardingContext {
        @Override
        public void countRead(long rows, long bytes) {
            query.countRead(rows, bytes);
        }

        @Override
        public boolean tryReserve(long bytes) {
            return query.tryReserve(bytes);
        }

        @Override
        public void warn(String message) {
            query.warn(message);
        }
    }
}
