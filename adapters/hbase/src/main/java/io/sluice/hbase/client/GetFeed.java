package io.sluice.hbase.client;

import com.google.common.collect.Lists;
import io.sluice.api.type.Binary;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/** Gets rows by their keys, in order, with several batches under way at once. */
public final class GetFeed implements Feed {
    private static final int BATCHES_UNDER_WAY = 4;
    private static final int POLLS_BEFORE_SUSPICION = 5;

    private final RemoteTable table;
    private final Scan template;
    private final Iterator<List<Binary>> batches;
    private final Queue<CompletableFuture<List<Result>>> underWay = new ArrayDeque<>();
    private int emptyPolls;

    /** Each get has the cells and the filter of the template. */
    public GetFeed(RemoteTable table, Scan template, List<Binary> keys, int batchSize) {
        this.table = table;
        this.template = template;
        this.batches = Lists.partition(keys, batchSize).iterator();
    }

    @Override
    public Result @Nullable [] poll() {
        while (underWay.size() < BATCHES_UNDER_WAY && batches.hasNext()) {
            List<Get> gets = batches.next().stream().map(this::get).toList();
            underWay.add(
                    gets.size() == 1
                            ? table.client().get(gets.get(0)).thenApply(List::of)
                            : table.client().getAll(gets));
        }
        CompletableFuture<List<Result>> next = underWay.peek();
        if (next == null) {
            return null;
        }
        try {
            List<Result> results = next.get(WAIT_MILLIS, TimeUnit.MILLISECONDS);
            underWay.remove();
            emptyPolls = 0;
            return results.stream().filter(result -> !result.isEmpty()).toArray(Result[]::new);
        } catch (TimeoutException e) {
            if (++emptyPolls == POLLS_BEFORE_SUSPICION) {
                failIfDisabled(next);
            }
            table.onSilence(emptyPolls);
            return new Result[0];
        } catch (ExecutionException e) {
            throw table.explain(e);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    /** Unlike a single call, a batch retries a disabled table until its time is up. */
    private void failIfDisabled(CompletableFuture<?> batch) {
        var unused = table.cluster().admin().isTableDisabled(table.name()).thenAccept(disabled -> {
            if (disabled) {
                batch.completeExceptionally(new TableNotEnabledException(table.name()));
            }
        });
    }

    private Get get(Binary key) {
        Get get = new Get(key.bytes()).setFilter(template.getFilter());
        get.getFamilyMap().putAll(template.getFamilyMap());
        return get;
    }

    @Override
    public void close() {
        underWay.clear();
    }
}
