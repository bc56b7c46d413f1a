package io.sluice.hbase.client;

import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import java.util.List;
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
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.security.AccessDeniedException;

/** One table of a cluster. */
public final class RemoteTable {
    private final Cluster cluster;
    private final TableName name;
    private volatile boolean notFound;

    public RemoteTable(Cluster cluster, TableName name) {
        this.cluster = cluster;
        this.name = name;
    }

    /** Whether the failure is that of a table that is disabled or not permitted, in a cluster that works. */
    public static boolean concernsOnlyTheTable(SluiceException failure) {
        return Failures.causedBy(failure, TableNotEnabledException.class)
                || Failures.causedBy(failure, AccessDeniedException.class);
    }

    public TableName name() {
        return name;
    }

    /** Whether a call has found the table, or one of its families, to be gone. */
    public boolean wasNotFound() {
        return notFound;
    }

    public List<Binary> families() {
        return await(cluster.admin().getDescriptor(name)).getColumnFamilyNames().stream()
                .map(Binary::new)
                .toList();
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

    Cluster cluster() {
        return cluster;
    }

    AsyncTable<AdvancedScanResultConsumer> client() {
        return cluster.connection().getTable(name);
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
