package io.sluice.sandbox;

import static java.util.Map.entry;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** ZooKeeper, an HBase master and {@code hbase.regionservers} region servers, on the local file system. */
public final class HBaseSandbox implements AutoCloseable {
    static final StoreKind KIND = new StoreKind(
            "HBase",
            "io.sluice.sandbox.hbase.Cluster",
            List.of(
                    "-Xmx3g",
                    "-Dzookeeper.forceSync=no",
                    "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                    "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"),
            HBaseSandbox::settings);

    /** A scanner lease that a test can outwait, and a second server for regions to move to. */
    static final StoreOptions FOR_TESTS =
            StoreOptions.of(Map.of("hbase.client.scanner.timeout.period", "5000", "hbase.regionservers", "2"));

    private static @Nullable HBaseSandbox shared;

    private final @Nullable StoreProcess process;
    private final String zookeeper;
    private @Nullable Connection connection;

    HBaseSandbox(@Nullable StoreProcess process, String zookeeper) {
        this.process = process;
        this.zookeeper = zookeeper;
    }

    public static HBaseSandbox start(StoreOptions options) {
        StoreProcess process = StoreProcess.launch(KIND, options);
        return new HBaseSandbox(process, process.awaitAddress());
    }

    /** The HBase that all tests share, so they name tables with {@link Sandbox#uniqueName}. Closing leaves it running. */
    public static synchronized HBaseSandbox shared() {
        if (shared == null) {
            shared = new HBaseSandbox(null, StoreProcess.sharedAddress(KIND, FOR_TESTS));
        }
        return shared;
    }

    private static Map<String, String> settings(Path directory) {
        return Map.ofEntries(
                // Hadoop takes a path as it stands, so a URI's escapes would become part of the name.
                entry("hbase.rootdir", "file://" + directory.toUri().getPath() + "data"),
                entry("hbase.tmp.dir", directory.resolve("tmp").toString()),
                entry("hadoop.tmp.dir", directory.resolve("tmp").toString()),
                entry("hbase.unsafe.stream.capability.enforce", "false"),
                entry("hbase.wal.provider", "filesystem"),
                entry("hbase.zookeeper.quorum", "127.0.0.1"),
                entry("hbase.zookeeper.property.clientPortAddress", "127.0.0.1"),
                entry("hbase.master.hostname", "localhost"),
                entry("hbase.master.ipc.address", "127.0.0.1"),
                entry("hbase.master.port", "0"),
                entry("hbase.master.info.port", "-1"),
                entry("hbase.unsafe.regionserver.hostname", "localhost"),
                entry("hbase.regionserver.ipc.address", "127.0.0.1"),
                entry("hbase.regionserver.port", "0"),
                entry("hbase.regionserver.info.port", "-1"),
                entry("hbase.master.wait.on.regionservers.interval", "100"),
                entry("hbase.master.wait.on.regionservers.timeout", "500"),
                entry("hbase.procedure.remote.dispatcher.delay.msec", "10"),
                entry("hbase.regionserver.msginterval", "500"),
                entry("hbase.server.thread.wakefrequency", "500"));
    }

    /** The process of a private HBase: ZooKeeper, the master and the first region servers. */
    public Node node() {
        return StoreProcess.owned(process);
    }

    /** Launches a region server for a private HBase in a process of its own, for the caller to close. */
    public Node addRegionServer(StoreOptions options) {
        StoreProcess first = StoreProcess.owned(process);
        StoreKind joining = KIND.with(directory -> {
            Map<String, String> settings = new HashMap<>(settings(directory));
            settings.put("hbase.rootdir", first.setting("hbase.rootdir"));
            settings.put(HConstants.ZOOKEEPER_CLIENT_PORT, zookeeper.substring(zookeeper.indexOf(':') + 1));
            settings.put("sandbox.joins", "true");
            return settings;
        });
        return StoreProcess.launch(joining, options);
    }

    /** As {@code host:port}. */
    public String zookeeper() {
        return zookeeper;
    }

    /** Belongs to the sandbox: do not close it. */
    public synchronized Connection connection() {
        if (connection == null) {
            Configuration configuration = HBaseConfiguration.create();
            configuration.set(HConstants.ZOOKEEPER_QUORUM, zookeeper);
            configuration.setInt(HConstants.HBASE_CLIENT_PAUSE, 20);
            try {
                connection = ConnectionFactory.createConnection(configuration);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return connection;
    }

    /** A table of one region with the family {@code d}. */
    public void createTable(String name) {
        createTable(name, List.of("d"), List.of());
    }

    /** Creates the namespace too, if the name has a new one. Each split key starts a region. */
    public void createTable(String name, List<String> families, List<byte[]> splitKeys) {
        TableName table = TableName.valueOf(name);
        TableDescriptorBuilder descriptor = TableDescriptorBuilder.newBuilder(table);
        families.forEach(family -> descriptor.setColumnFamily(ColumnFamilyDescriptorBuilder.of(family)));
        try (Admin admin = connection().getAdmin()) {
            if (!List.of(admin.listNamespaces()).contains(table.getNamespaceAsString())) {
                admin.createNamespace(
                        NamespaceDescriptor.create(table.getNamespaceAsString()).build());
            }
            admin.createTable(descriptor.build(), splitKeys.isEmpty() ? null : splitKeys.toArray(byte[][]::new));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the rows, and throws unless HBase took every one. */
    public void put(String table, Stream<? extends Mutation> rows) {
        try (BufferedMutator mutator = connection().getBufferedMutator(TableName.valueOf(table))) {
            for (Iterator<? extends Mutation> remaining = rows.iterator(); remaining.hasNext(); ) {
                mutator.mutate(remaining.next());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A row of text: {@code row("u1", "d:name", "Ada", "d:city", "London")}. */
    public static Put row(String key, String... cellsAndValues) {
        Put put = new Put(Bytes.toBytes(key));
        for (int index = 0; index < cellsAndValues.length; index += 2) {
            String[] cell = cellsAndValues[index].split(":", 2);
            put.addColumn(Bytes.toBytes(cell[0]), Bytes.toBytes(cell[1]), Bytes.toBytes(cellsAndValues[index + 1]));
        }
        return put;
    }

    /** Moves the table's rows from memory to files. */
    public void flush(String table) {
        try (Admin admin = connection().getAdmin()) {
            admin.flush(TableName.valueOf(table));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        if (process == null) {
            return;
        }
        try (process) {
            if (connection != null) {
                connection.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
