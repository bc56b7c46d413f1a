package io.sluice.hbase.client;

import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.ConnectionConfiguration;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** One table of a cluster. */
public final class RemoteTable {
    /** Then twice as many, and so on, because a slow call is not always a lost one. */
    private static final int POLLS_BEFORE_RELOCATING = 8;

    /** With their pauses they take about a second. Then {@link ScanFeed} looks for the region anew. */
    private static final int SCAN_ATTEMPTS = 6;

    private final Cluster cluster;
    private final TableName name;
    private final Relocation relocation = new Relocation();
    private volatile boolean notFound;
    private volatile boolean syncsItself;

    public RemoteTable(Cluster cluster, TableName name) {
        this.cluster = cluster;
        this.name = name;
    }

    /** Whether the failure is that of a table that is disabled, missing or not permitted, in a cluster that works. */
    public static boolean concernsOnlyTheTable(SluiceException failure) {
        return Failures.causedBy(failure, TableNotEnabledException.class)
                || Failures.causedBy(failure, TableNotFoundException.class)
                || Failures.causedBy(failure, AccessDeniedException.class);
    }

    public TableName name() {
        return name;
    }

    /** Whether a call has found the table, or one of its families, to be gone. */
    public boolean wasNotFound() {
        return notFound;
    }

    /** Empty if this user may not ask, which takes more than the permission to read. */
    public Optional<List<Binary>> families() {
        try {
            TableDescriptor descriptor = await(cluster.admin().getDescriptor(name));
            syncsItself = descriptor.getDurability() != Durability.SKIP_WAL
                    && descriptor.getDurability() != Durability.ASYNC_WAL;
            return Optional.of(
                    descriptor.getColumnFamilyNames().stream().map(Binary::new).toList());
        } catch (SluiceException e) {
            if (Failures.causedBy(e, AccessDeniedException.class)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A synced log, or the table's own setting where that is known to be as strong or stronger. */
    public Durability durability() {
        return syncsItself ? Durability.USE_DEFAULT : Durability.SYNC_WAL;
    }

    /** The most bytes of a cell, with its key. */
    public int maxCellBytes() {
        int most = cluster.connection()
                .getConfiguration()
                .getInt(
                        ConnectionConfiguration.MAX_KEYVALUE_SIZE_KEY,
                        ConnectionConfiguration.MAX_KEYVALUE_SIZE_DEFAULT);
        return most > 0 ? most : Integer.MAX_VALUE;
    }

    /** In order, from the empty key. */
    public List<Binary> regionStarts() {
        return Stream.concat(
                        Stream.of(ByteRanges.NO_BYTES),
                        locations().stream()
                                .map(location -> location.getRegion().getStartKey()))
                .map(Binary::new)
                .sorted()
                .distinct()
                .toList();
    }

    public List<RegionMetrics> regionMetrics() {
        AsyncAdmin admin = cluster.admin();
        List<CompletableFuture<List<RegionMetrics>>> calls = locations().stream()
                .flatMap(location -> Stream.ofNullable(location.getServerName()))
                .distinct()
                .map(server -> admin.getRegionMetrics(server, name))
                .toList();
        return calls.stream().flatMap(call -> await(call).stream()).toList();
    }

    private List<HRegionLocation> locations() {
        return await(cluster.connection().getRegionLocator(name).getAllRegionLocations());
    }

    /**
     * Hears that a call has gone unanswered for this many polls. Two servers can each name the other as the home of a
     * region that moved to and fro and then split, and the client would follow them until its time was up.
     */
    void onSilence(int polls) {
        if (polls % POLLS_BEFORE_RELOCATING == 0 && Integer.bitCount(polls) == 1) {
            relocate();
        }
    }

    void relocate() {
        AsyncTableRegionLocator locator = cluster.connection().getRegionLocator(name);
        // A location's text has its region, its server and the number of its opening there.
        relocation.consider(
                () -> locator.getAllRegionLocations()
                        .thenApply(all -> all.stream().map(String::valueOf).toList()),
                locator::clearRegionLocationCache);
    }

    Cluster cluster() {
        return cluster;
    }

    AsyncTable<AdvancedScanResultConsumer> client() {
        return cluster.connection().getTable(name);
    }

    AsyncTable<AdvancedScanResultConsumer> clientForScans() {
        return cluster.connection()
                .getTableBuilder(name)
                .setMaxAttempts(SCAN_ATTEMPTS)
                .build();
    }

    <T> T await(CompletableFuture<T> call) {
        try {
            return cluster.await(call, name);
        } catch (SluiceException e) {
            throw noted(e);
        }
    }

    SluiceException explain(Throwable failure) {
        return noted(cluster.failures().explain(failure, name));
    }

    private SluiceException noted(SluiceException failure) {
        if (Failures.causedBy(failure, TableNotFoundException.class)
                || Failures.causedBy(failure, NoSuchColumnFamilyException.class)) {
            notFound = true;
        }
        return failure;
    }
}
