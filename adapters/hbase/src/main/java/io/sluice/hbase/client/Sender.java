package io.sluice.hbase.client;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CallDroppedException;
import org.apache.hadoop.hbase.CallQueueTooBigException;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.NotServingRegionException;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.RetryImmediatelyException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.ipc.FailedServerException;
import org.apache.hadoop.hbase.ipc.ServerNotRunningYetException;
import org.apache.hadoop.hbase.quotas.QuotaExceededException;
import org.apache.hadoop.hbase.quotas.RpcThrottlingException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/**
 * Sends mutations of distinct rows, and tells what became of each. The client's own retries are off: after a lost reply
 * they would repeat a conditional write, and report its success as a failed condition.
 */
public final class Sender {
    public enum Outcome {
        WRITTEN,
        CONDITION_FAILED,
        NOT_WRITTEN,
        UNKNOWN
    }

    /** The failure says why some mutations are not written, or unknown. */
    public record Report(List<Outcome> outcomes, @Nullable SluiceException failure) {}

    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 320;

    /** These come before a mutation is applied, and can pass. */
    private static final List<Class<? extends Throwable>> PUT_OFF = List.of(
            NotServingRegionException.class,
            RegionTooBusyException.class,
            CallQueueTooBigException.class,
            CallDroppedException.class,
            RetryImmediatelyException.class,
            RpcThrottlingException.class,
            ServerNotRunningYetException.class,
            FailedServerException.class,
            ConnectException.class,
            UnknownHostException.class);

    private final RemoteTable table;
    private final BooleanSupplier stopped;

    public Sender(RemoteTable table, BooleanSupplier stopped) {
        this.table = table;
        this.stopped = stopped;
    }

    public List<Result> get(List<Get> gets) {
        List<Result> results = new ArrayList<>(gets.size());
        Report report = call(gets, results);
        if (report.failure() != null) {
            throw report.failure();
        }
        return results;
    }

    public Report send(List<? extends Row> mutations) {
        return call(mutations, new ArrayList<>());
    }

    private Report call(List<? extends Row> actions, List<Result> results) {
        results.addAll(Collections.nCopies(actions.size(), Result.EMPTY_RESULT));
        Outcome[] outcomes = new Outcome[actions.size()];
        Arrays.fill(outcomes, Outcome.NOT_WRITTEN);
        Cluster cluster = table.cluster();
        AsyncTable<?> client = cluster.connection()
                .getTableBuilder(table.name())
                .setMaxAttempts(1)
                .build();
        long deadline = System.nanoTime() + cluster.timeout().toNanos();
        List<Integer> left = IntStream.range(0, actions.size()).boxed().toList();
        Throwable fatal = null;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            List<CompletableFuture<Object>> calls =
                    client.batch(left.stream().map(actions::get).toList());
            long giveUp = System.nanoTime() + cluster.patience().toNanos();
            List<Integer> again = new ArrayList<>();
            Throwable passing = null;
            // Backwards, since replies complete their calls in order: the thread then wakes once for each.
            for (int position = calls.size() - 1; position >= 0; position--) {
                int index = left.get(position);
                try {
                    Object reply = Uninterruptibles.getUninterruptibly(
                            calls.get(position), giveUp - System.nanoTime(), TimeUnit.NANOSECONDS);
                    outcomes[index] = reply instanceof CheckAndMutateResult check && !check.isSuccess()
                            ? Outcome.CONDITION_FAILED
                            : Outcome.WRITTEN;
                    if (reply instanceof Result result) {
                        results.set(index, result);
                    }
                } catch (ExecutionException | TimeoutException e) {
                    boolean putOff = PUT_OFF.stream().anyMatch(type -> Failures.causedBy(e, type));
                    boolean refused = !putOff && isRefusal(e);
                    if (!putOff && !refused) {
                        outcomes[index] = Outcome.UNKNOWN;
                    }
                    if (putOff || !(refused || actions.get(index) instanceof CheckAndMutate)) {
                        again.add(index);
                        passing = e;
                    } else {
                        fatal = e;
                    }
                }
            }
            if (fatal == null && passing != null) {
                boolean over = stopped.getAsBoolean() || System.nanoTime() - deadline > 0;
                fatal = over ? passing : pause == LONGEST_PAUSE_MILLIS ? lookForCause() : null;
            }
            if (fatal != null || again.isEmpty()) {
                return new Report(Arrays.asList(outcomes), fatal == null ? null : explain(fatal));
            }
            Uninterruptibles.sleepUninterruptibly(pause, TimeUnit.MILLISECONDS);
            left = again;
        }
    }

    private static boolean isRefusal(Throwable failure) {
        return Stream.<Class<? extends Throwable>>of(
                                TableNotFoundException.class,
                                TableNotEnabledException.class,
                                NoSuchColumnFamilyException.class,
                                AccessDeniedException.class,
                                FailedSanityCheckException.class,
                                QuotaExceededException.class)
                        .anyMatch(type -> Failures.causedBy(failure, type))
                || Throwables.getRootCause(failure).getClass() == DoNotRetryIOException.class;
    }

    /** A batch takes a disabled table for a region on the move, and can follow two servers that name each other. */
    private @Nullable Throwable lookForCause() {
        try {
            table.relocate();
            return table.await(table.cluster().admin().isTableDisabled(table.name()))
                    ? new TableNotEnabledException(table.name())
                    : null;
        } catch (SluiceException e) {
            return table.wasNotFound() ? e : null;
        }
    }

    private SluiceException explain(Throwable failure) {
        SluiceException general = table.explain(failure);
        return general.code() == ErrorCode.SOURCE_UNAVAILABLE
                        && isRefusal(failure)
                        && !RemoteTable.concernsOnlyTheTable(general)
                ? new SluiceException(
                        ErrorCode.SOURCE_REFUSED,
                        "HBase refused a write to " + table.name() + ": " + Failures.firstLine(failure),
                        failure)
                : general;
    }
}
