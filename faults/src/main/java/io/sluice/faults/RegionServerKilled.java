package io.sluice.faults;

import io.sluice.sandbox.Node;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;

/** A region server is killed while it holds every region of a table that is being scanned. */
final class RegionServerKilled implements Scenario {
    private static final TableName TABLE = TableName.valueOf("events");

    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        Admin admin = trial.keep(world.hbase().connection().getAdmin());
        admin.balancerSwitch(false, true);
        // The master learns of the death when this session ends. 4 s is the least that the sandbox's ZooKeeper takes.
        Node victim = trial.keep(
                world.hbase().addRegionServer(World.small("-Xmx512m", Map.of("zookeeper.session.timeout", "4000"))));
        ServerName name = ServerName.valueOf(victim.address());
        Trial.await(
                "the server to join",
                Trial.PATIENCE,
                () -> admin.getRegionServers().contains(name));
        List<RegionInfo> regions = admin.getRegions(TABLE);
        admin.flush(TABLE);
        Trial.await("the regions to move", Trial.PATIENCE, () -> {
            // A single move does not always leave a region on a server that has only just joined.
            List<RegionInfo> left = new ArrayList<>(regions);
            left.removeAll(admin.getRegions(name));
            for (RegionInfo region : left) {
                admin.move(region.getEncodedNameAsBytes(), name);
            }
            return left.isEmpty();
        });

        GatewayProcess gateway = world.gateway();
        Query query = Store.HBASE.scan("stalling_hbase.events", world.rows);
        Connection connection = trial.keep(gateway.connect(Client.PGJDBC));
        Store.HBASE.range("stalling_hbase", 0, 3).awaitExact(connection);
        PausedScan patient = trial.keep(
                new PausedScan(gateway.connect(Client.SLUICE), Store.HBASE.scan("patient_hbase.events", world.rows)));
        PausedScan scan = trial.keep(new PausedScan(gateway.connect(Client.PGJDBC), query));
        victim.kill();
        patient.recordHit(trial, gateway);
        scan.requireUnderWay(connection);
        CompletableFuture<Outcome> resumed = CompletableFuture.supplyAsync(patient::finish);
        Outcome outcome = scan.finish();
        Duration timeout = world.timeout(Store.HBASE);
        outcome.requireExactOr(
                Outcome.UNAVAILABLE,
                "HBase.*(server|timeout)",
                timeout.multipliedBy(2).plus(Outcome.SLACK));
        trial.figure("A scan with a timeout of " + Report.seconds(timeout), outcome);
        trial.figure("A scan with a timeout of a minute", resumed.join().requireExact());
        trial.figure("From then to a whole exact scan", query.awaitExact(connection));
        Trial.require(!admin.getRegionServers().contains(name), "The master still lists the killed server");
        trial.figure("Regions that another server took over", regions.size());
    }
}
