package io.sluice.engine.operator;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.SparkCluster;
import io.sluice.engine.SparkJob;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Partition;
import io.sluice.engine.execution.Settings;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A part of a query that runs on Spark. Spark has 38 digits, and computes in an order of its own, so it can fail on a value
 * where the gateway would not. The gateway then runs the part itself, at the same offsets, and has the last word.
 *
 * @param local the same part for the gateway
 */
public record SparkOperator(Operator local, Statement statement) implements Operator {
    private static final Logger LOG = LoggerFactory.getLogger(SparkOperator.class);

    /** Beyond this the gateway would only run into the query's timeout, and the cause would be lost. */
    private static final double MAX_ROWS_TO_TAKE_BACK = 1e9;

    private static final int MAX_EXPLAINED_SQL = 10_000;

    /**
     * What Spark is to run.
     *
     * @param rowsRead a guess at what the gateway would have to read for it
     * @param streams whether the gateway would give its first rows before it has read the last
     */
    public record Statement(Supplier<String> sql, List<SparkView> views, double rowsRead, boolean streams) {}

    @Override
    public List<DataType> types() {
        return local.types();
    }

    @Override
    public double estimateRows(Execution execution, Demand demand) {
        return local.estimateRows(execution, demand);
    }

    @Override
    public boolean isKeyedBy(List<Integer> columns) {
        return local.isKeyedBy(columns);
    }

    @Override
    public Stage start(Execution execution, Demand demand) {
        boolean needsLittle = (statement.streams
                        && demand.limit().isPresent()
                        && demand.order().isEmpty())
                || local.isKeyedBy(List.copyOf(demand.values().keySet()));
        return needsLittle && execution.settings().engine() == Settings.Engine.AUTO
                ? local.start(execution, demand)
                : new Run(execution, demand).stage();
    }

    private final class Run implements SparkCluster.Listener {
        private final Execution execution;
        private final Demand demand;
        private final List<SparkView.Fixed> views;
        private final String sql = statement.sql.get();
        private final AtomicLong bytesInProgress = new AtomicLong();
        private volatile @Nullable Stage takenBack;

        Run(Execution execution, Demand demand) {
            this.execution = execution;
            this.demand = demand;
            this.views =
                    statement.views.stream().map(view -> view.fix(execution)).toList();
        }

        Stage stage() {
            return new Stage(
                    () -> takenBack == null
                            ? "Spark " + Ascii.truncate(sql, MAX_EXPLAINED_SQL, "...")
                            : "Taken back from Spark",
                    () -> takenBack == null ? Lists.transform(views, SparkView.Fixed::stage) : List.of(takenBack),
                    this::partitions);
        }

        private List<Partition> partitions() {
            try {
                SparkJob job = new SparkJob(
                        execution.state().id(),
                        sql,
                        views.stream().map(fixed -> fixed.view().get()).toList(),
                        types());
                SplitReader rows = execution.state().spark().cluster().start(job, this);
                var unused = execution.state().whenStopped(reason -> rows.close());
                Batch first = rows.next();
                while (first != null && first.size() == 0) {
                    execution.state().checkCancelled();
                    first = rows.next();
                }
                return first == null ? List.of() : List.of(Partition.of(first).then(() -> explaining(rows)));
            } catch (SluiceException failure) {
                execution.state().checkCancelled();
                return takeBack(failure);
            }
        }

        private List<Partition> takeBack(SluiceException failure) {
            if (statement.rowsRead > MAX_ROWS_TO_TAKE_BACK
                    || (!dependsOnData(failure) && execution.settings().engine() == Settings.Engine.SPARK)) {
                throw explained(failure);
            }
            execution.context().warn("The gateway ran a part that failed on Spark: " + failure.getMessage());
            // The message can quote a value.
            LOG.warn("A part of a query failed on Spark ({}), and runs in the gateway", failure.code());
            Stage stage = local.start(execution, demand);
            takenBack = stage;
            return stage.partitions();
        }

        private SplitReader explaining(SplitReader rows) {
            return new SplitReader() {
                @Override
                public @Nullable Batch next() {
                    try {
                        return rows.next();
                    } catch (SluiceException failure) {
                        execution.state().checkCancelled();
                        throw explained(failure);
                    }
                }

                @Override
                public void close() {
                    rows.close();
                }
            };
        }

        @Override
        public void onProgress(long bytes) {
            bytesInProgress.addAndGet(bytes);
            execution.state().countRead(0, bytes);
        }

        @Override
        public void onViewRead(SparkJob.View view, long rows, long bytes, long badRows) {
            execution.state().countRead(0, -bytesInProgress.getAndSet(0));
            int index = Lists.transform(statement.views, SparkView::name).indexOf(view.name());
            ScanOperator scan = statement.views.get(index).scan();
            scan.context(execution).countRead(rows, bytes);
            views.get(index).stage().count(rows);
            if (badRows > 0) {
                scan.warnOfNulls(execution);
            }
        }
    }

    private static boolean dependsOnData(SluiceException failure) {
        return failure.code() == ErrorCode.BAD_RECORD || failure.code() == ErrorCode.OUT_OF_RANGE;
    }

    private static SluiceException explained(SluiceException failure) {
        return new SluiceException(
                failure.code(),
                "The query failed on Spark: " + failure.getMessage()
                        + ". To run it in the gateway: SET engine = 'local'",
                failure);
    }
}
