package io.sluice.sandbox.hbase;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Properties;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Starts ZooKeeper, a master and the region servers in this process, and returns ZooKeeper's address. With {@code
 * sandbox.joins}, it starts one more region server for a running cluster, and returns that server's name.
 */
public final class Cluster implements BiFunction<Path, Properties, String> {
    @Override
    public String apply(Path settingsFile, Properties settings) {
        Configuration configuration = HBaseConfiguration.create();
        settings.stringPropertyNames().forEach(name -> configuration.set(name, settings.getProperty(name)));
        UserGroupInformation.setConfiguration(configuration);
        // Lets several servers of one process register their metrics.
        DefaultMetricsSystem.setMiniClusterMode(true);
        try {
            if (configuration.getBoolean("sandbox.joins", false)) {
                return startRegionServer(configuration);
            }
            int port = new MiniZooKeeperCluster(configuration)
                    .startup(settingsFile.resolveSibling("zookeeper").toFile());
            if (port < 0) {
                throw new IOException("ZooKeeper did not start");
            }
            configuration.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
            int regionServers = configuration.getInt("hbase.regionservers", 1);
            new LocalHBaseCluster(configuration, 1, regionServers).startup();
            return "127.0.0.1:" + port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static String startRegionServer(Configuration configuration) throws IOException {
        HRegionServer server = new HRegionServer(configuration);
        server.start();
        server.waitForServerOnline();
        if (!server.isOnline()) {
            throw new IOException("The region server did not start");
        }
        return server.getServerName().toString();
    }
}
