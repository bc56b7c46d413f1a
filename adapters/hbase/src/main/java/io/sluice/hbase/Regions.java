package io.sluice.hbase;

import io.sluice.api.Column;
import io.sluice.api.ListTable;
import io.sluice.api.Table;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import io.sluice.hbase.client.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/** {@code system.regions}: the open regions of the users' tables. */
final class Regions {
    private static final List<Column> COLUMNS = List.of(
            Column.of("table_name", DataType.VARCHAR),
            Column.of("region_name", DataType.VARCHAR),
            Column.of("start_key", DataType.VARCHAR),
            Column.of("end_key", DataType.VARCHAR),
            Column.of("server_name", DataType.VARCHAR),
            Column.of("store_file_mb", DataType.BIGINT),
            Column.of("memstore_mb", DataType.BIGINT),
            Column.of("read_requests", DataType.BIGINT),
            Column.of("write_requests", DataType.BIGINT));

    private record Report(
            ServerName server,
            CompletableFuture<List<RegionInfo>> regions,
            CompletableFuture<List<RegionMetrics>> metrics) {}

    private Regions() {}

    static Table table(Cluster cluster) {
        return new ListTable(COLUMNS, () -> rows(cluster));
    }

    private static List<List<?>> rows(Cluster cluster) {
        AsyncAdmin admin = cluster.admin();
        List<Report> reports = cluster.ask(AsyncAdmin::getRegionServers).stream()
                .map(server -> new Report(server, admin.getRegions(server), admin.getRegionMetrics(server)))
                .toList();
        List<List<?>> rows = new ArrayList<>();
        for (Report report : reports) {
            Map<Binary, RegionMetrics> metrics = new HashMap<>();
            cluster.await(report.metrics(), null).forEach(each -> metrics.put(new Binary(each.getRegionName()), each));
            for (RegionInfo region : cluster.await(report.regions(), null)) {
                RegionMetrics load = metrics.get(new Binary(region.getRegionName()));
                if (load != null && !region.getTable().isSystemTable()) {
                    rows.add(List.of(
                            region.getTable().getNameAsString(),
                            region.getEncodedName(),
                            Bytes.toStringBinary(region.getStartKey()),
                            Bytes.toStringBinary(region.getEndKey()),
                            report.server().getAddress().toString(),
                            (long) load.getStoreFileSize().get(Size.Unit.MEGABYTE),
                            (long) load.getMemStoreSize().get(Size.Unit.MEGABYTE),
                            load.getReadRequestCount(),
                            load.getWriteRequestCount()));
                }
            }
        }
        return rows;
    }
}
