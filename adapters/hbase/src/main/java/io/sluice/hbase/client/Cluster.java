package io.sluice.hbase.client;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.jspecify.annotations.Nullable;

/** The connection that all queries share. It is made on first use, and tried again by the next use if that fails. */
public final class Cluster implements AutoCloseable {
    /** Lets the client's own timeout come first, since its error says more. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final Duration CREATION = Duration.ofMinutes(1);

    public interface Connector {
        /** Where the cluster is, for messages. */
        String address();

        CompletableFuture<AsyncConnection> connect();
    }

    private final Connector connector;
    private final Duration timeout;
    private final Semaphore scanners;
    private final AtomicInteger openScanners = new AtomicInteger();
    private final Failures failures;
    private volatile @Nullable CompletableFuture<AsyncConnection> connection;
    private boolean closed;

    public Cluster(String schema, Connector connector, Duration timeout, int maxScanners) {
        this.connector = connector;
        this.timeout = timeout;
        this.scanners = new Semaphore(maxScanners, true);
        this.failures = new Failures(schema, connector.address());
    }

    AsyncConnection connection() {
        CompletableFuture<AsyncConnection> known = connection;
        return await(known == null || known.isCompletedExceptionally() ? connect() : known, null);
    }

    private synchronized CompletableFuture<AsyncConnection> connect() {
        if (closed) {
            throw new SluiceException(ErrorCode.SOURCE_UNAVAILABLE, "The connection to HBase has been closed");
        }
        CompletableFuture<AsyncConnection> known = connection;
        if (known == null || known.isCompletedExceptionally()) {
            known = connector.connect();
            connection = known;
        }
        return known;
    }

    Duration timeout() {
        return timeout;
    }

    /** Until a call's own timeout has surely come. */
    Duration patience() {
        return timeout.plus(GRACE);
    }

    Semaphore scanners() {
        return scanners;
    }

    /** Also counts a scanner that has given its permit back to wait within a row. */
    public int openScanners() {
        return openScanners.get();
    }

    void countScanners(int change) {
        openScanners.addAndGet(change);
    }

    Failures failures() {
        return failures;
    }

    public AsyncAdmin admin() {
        return connection().getAdmin();
    }

    public <T> T ask(Function<AsyncAdmin, CompletableFuture<T>> question) {
        return await(question.apply(admin()), null);
    }

    /** Returns once all its regions are open, which can take longer than one call may. */
    public void createTable(TableDescriptor table, List<byte[]> splitKeys) {
        TableName name = table.getTableName();
        AsyncAdmin admin = admin();
        try {
            (splitKeys.isEmpty()
                            ? admin.createTable(table)
                            : admin.createTable(table, splitKeys.toArray(byte[][]::new)))
                    .get(patience().plus(CREATION).toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            if (Failures.causedBy(e, TableExistsException.class)) {
                throw new SluiceException(ErrorCode.ALREADY_EXISTS, "The HBase table " + name + " already exists", e);
            }
            if (Failures.causedBy(e, NamespaceNotFoundException.class)) {
                throw new SluiceException(
                        ErrorCode.UNKNOWN_OBJECT, "HBase has no namespace " + name.getNamespaceAsString(), e);
            }
            throw failures.explain(e, name);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    /** Deletes a table that has never had a cell. It is read-only from before the last look, so no write is lost. */
    public boolean removeIfEmpty(TableName name) {
        if (hasCells(name)) {
            return false;
        }
        AsyncAdmin admin = admin();
        TableDescriptor writable = await(admin.getDescriptor(name), name);
        await(
                admin.modifyTable(TableDescriptorBuilder.newBuilder(writable)
                        .setReadOnly(true)
                        .build()),
                name);
        boolean isEmpty = false;
        try {
            isEmpty = !hasCells(name);
        } finally {
            if (!isEmpty) {
                await(admin.modifyTable(writable), name);
            }
        }
        if (isEmpty) {
            await(admin.disableTable(name), name);
            await(admin.deleteTable(name), name);
        }
        return isEmpty;
    }

    private boolean hasCells(TableName name) {
        return !await(
                        connection()
                                .getTable(name)
                                .scanAll(new Scan().setRaw(true).setLimit(1)),
                        name)
                .isEmpty();
    }

    /** The result of a call, which may be about a table. */
    public <T> T await(CompletableFuture<T> call, @Nullable TableName table) {
        try {
            return call.get(patience().toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw failures.explain(e, table);
        } catch (InterruptedException e) {
            throw Failures.interrupted(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        CompletableFuture<AsyncConnection> known = connection;
        connection = null;
        if (known != null) {
            var unused = known.thenAccept(open -> {
                try {
                    open.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
