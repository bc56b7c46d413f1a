package io.sluice.hbase;

import static io.sluice.sandbox.HBaseSandbox.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Source;
import io.sluice.conformance.Scans;
import io.sluice.sandbox.HBaseSandbox;
import io.sluice.sandbox.StoreOptions;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Against a real KDC, and an HBase that demands its tickets, encrypts every call and checks permissions. */
class KerberosTest {
    private static final String REALM = "SLUICE.TEST";
    private static final String SERVER = "hbase/localhost@" + REALM;
    private static final String READER = "reader@" + REALM;

    @TempDir
    static Path directory;

    private static SimpleKdcServer kdc;
    private static HBaseSandbox hbase;
    private static Path site;

    @RegisterExtension
    final Tables tables = new Tables();

    @BeforeAll
    static void start() throws Exception {
        startKdc();
        Map<String, String> shared = Map.of(
                "hbase.security.authentication",
                "kerberos",
                "hadoop.security.authentication",
                "kerberos",
                "hbase.rpc.protection",
                "privacy",
                "hbase.master.kerberos.principal",
                SERVER,
                "hbase.regionserver.kerberos.principal",
                SERVER,
                "hbase.master.keytab.file",
                keytab("hbase").toString(),
                "hbase.regionserver.keytab.file",
                keytab("hbase").toString());
        Map<String, String> server = new HashMap<>(shared);
        server.put("hbase.security.authorization", "true");
        for (String host : List.of("master", "region", "regionserver")) {
            server.put(
                    "hbase.coprocessor." + host + ".classes",
                    "org.apache.hadoop.hbase.security.access.AccessController");
        }
        hbase = HBaseSandbox.start(
                new StoreOptions(server, List.of("-Djava.security.krb5.conf=" + directory.resolve("krb5.conf"))));

        Configuration configuration = new Configuration(false);
        shared.forEach(configuration::set);
        configuration.set("hbase.zookeeper.quorum", hbase.zookeeper());
        site = directory.resolve("hbase-site.xml");
        try (OutputStream file = Files.newOutputStream(site)) {
            configuration.writeXml(file);
        }

        UserGroupInformation.setConfiguration(configuration);
        User owner = User.create(UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                SERVER, keytab("hbase").toString()));
        try (Connection connection = ConnectionFactory.createConnection(configuration, owner);
                Admin admin = connection.getAdmin();
                Table table = connection.getTable(TableName.valueOf("users"))) {
            for (String name : List.of("users", "secrets")) {
                admin.createTable(TableDescriptorBuilder.newBuilder(TableName.valueOf(name))
                        .setColumnFamily(ColumnFamilyDescriptorBuilder.of("d"))
                        .build());
            }
            table.put(row("u1", "d:name", "Ada"));
            Permission read = Permission.newBuilder(table.getName())
                    .withActions(Permission.Action.READ)
                    .build();
            admin.grant(new UserPermission("reader", read), false);
        }
        // The adapter has to turn Kerberos on by itself.
        UserGroupInformation.reset();
    }

    private static void startKdc() throws Exception {
        kdc = new SimpleKdcServer();
        kdc.setWorkDir(directory.toFile());
        kdc.setKdcRealm(REALM);
        kdc.setKdcHost("127.0.0.1");
        kdc.setAllowUdp(false);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            kdc.setKdcTcpPort(free.getLocalPort());
        }
        // This writes krb5.conf, and names it in this process's system properties.
        kdc.init();
        kdc.start();
        kdc.createPrincipals(SERVER, READER);
        kdc.exportPrincipal(SERVER, keytab("hbase").toFile());
        kdc.exportPrincipal(READER, keytab("reader").toFile());
    }

    private static Path keytab(String name) {
        return directory.resolve(name + ".keytab");
    }

    @AfterAll
    static void stop() throws Exception {
        if (hbase != null) {
            hbase.close();
        }
        kdc.stop();
        UserGroupInformation.reset();
    }

    private Source source(Path siteFile, HBaseSettings.Kerberos login) {
        return tables.source(new HBaseSettings(null, siteFile, login, null, Duration.ofSeconds(5), null, null, null));
    }

    @Test
    void logsInWithAKeytabBesideAClusterThatNeedsNone() {
        Source secured = source(site, new HBaseSettings.Kerberos(READER, keytab("reader")));
        assertThat(Scans.rows(secured.table("users").orElseThrow(), "name")).containsExactly(List.of("Ada"));

        String open = Tables.create(Stream.of(row("a", "d:n", "1")));
        assertThat(Scans.rows(tables.discovered(open), "n")).containsExactly(List.of("1"));
    }

    @Test
    void seesAndReadsOnlyWhatHBasePermits() {
        Map<String, TableMapping> mapped = Map.of("hidden", new TableMapping("secrets", null, null, null, null));
        HBaseSettings.Kerberos login = new HBaseSettings.Kerberos(READER, keytab("reader"));
        Source source = tables.source(new HBaseSettings(null, site, login, null, null, null, mapped, null));

        assertThat(source.tableNames()).containsExactly("hidden", "users");
        assertThatThrownBy(() -> Scans.rows(source.table("hidden").orElseThrow(), "rowkey"))
                .hasMessageContainingAll("refused access", "Insufficient permissions");
    }

    @Test
    void saysWhyItWasNotLetIn() {
        assertThatThrownBy(source(site, new HBaseSettings.Kerberos(READER, keytab("hbase")))::tableNames)
                .hasMessageContainingAll("Kerberos login failed", READER);
        assertThatThrownBy(source(site, new HBaseSettings.Kerberos(READER, keytab("absent")))::tableNames)
                .hasMessageContainingAll("absent.keytab", "cannot be read");
        assertThatThrownBy(source(keytab("reader"), null)::tableNames)
                .hasMessageContainingAll("hbase-site", "cannot be read");
        assertThatThrownBy(source(site, null)::tableNames).hasMessageContaining("needs a Kerberos login");
        assertThatThrownBy(
                        tables.source(new HBaseSettings(
                                hbase.zookeeper(), null, null, null, Duration.ofSeconds(2), null, null, null))
                                ::tableNames)
                .hasMessageContaining("Kerberos login");
    }
}
