package io.sluice.hbase;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.hbase.client.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.UserGroupInformation;

/** Turns the settings into a connection. */
record Connector(HBaseSettings settings) implements Cluster.Connector {
    private static final String HADOOP_AUTHENTICATION = "hadoop.security.authentication";

    /** What Java calls a user with no entry in /etc/passwd, as in many containers. Hadoop's own login fails for it. */
    private static final String NAMELESS = "?";

    @Override
    public String address() {
        return settings.zookeeper() != null
                ? "ZooKeeper at " + settings.zookeeper()
                : "as named in " + settings.hbaseSite();
    }

    @Override
    public CompletableFuture<AsyncConnection> connect() {
        Configuration configuration = configuration();
        HBaseSettings.Kerberos kerberos = settings.kerberos();
        if (kerberos == null && User.isHBaseSecurityEnabled(configuration)) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "HBase (" + address()
                            + ") needs a Kerberos login: give the schema kerberos, with principal and keytab");
        }
        if (kerberos != null) {
            return ConnectionFactory.createAsyncConnection(configuration, login(kerberos, configuration));
        }
        if (NAMELESS.equals(System.getProperty("user.name"))) {
            UserGroupInformation.setLoginUser(
                    UserGroupInformation.createRemoteUser(System.getenv().getOrDefault("HADOOP_USER_NAME", "sluice")));
        }
        return ConnectionFactory.createAsyncConnection(configuration);
    }

    private Configuration configuration() {
        Configuration configuration = HBaseConfiguration.create();
        if (settings.hbaseSite() != null) {
            copySite(settings.hbaseSite(), configuration);
        }
        String zookeeper = settings.zookeeper();
        if (zookeeper != null) {
            int parent = zookeeper.indexOf('/');
            configuration.set(HConstants.ZOOKEEPER_QUORUM, parent < 0 ? zookeeper : zookeeper.substring(0, parent));
            if (parent >= 0) {
                configuration.set(HConstants.ZOOKEEPER_ZNODE_PARENT, zookeeper.substring(parent));
            }
        }
        // A cluster's own file is tuned for jobs that would sooner retry for twenty minutes than fail.
        long timeout = settings.timeout().toMillis();
        configuration.setLong(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, timeout);
        configuration.setLong(HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT, timeout);
        configuration.setLong(HConstants.HBASE_CLIENT_SCANNER_TIMEOUT_PERIOD, timeout);
        configuration.setLong(HConstants.HBASE_RPC_TIMEOUT_KEY, timeout);
        configuration.setLong(HConstants.HBASE_RPC_READ_TIMEOUT_KEY, timeout);
        configuration.setInt(HConstants.HBASE_CLIENT_PAUSE, 50);
        // The default count runs out after a minute. Later retries are 10 s apart.
        configuration.setLong(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 15 + timeout / 10_000);
        configuration.setInt("zookeeper.recovery.retry", 2);
        configuration.setInt("zookeeper.recovery.retry.intervalmill", 100);
        if (settings.kerberos() != null) {
            configuration.set(User.HBASE_SECURITY_CONF_KEY, "kerberos");
            configuration.set(HADOOP_AUTHENTICATION, "kerberos");
        }
        settings.properties().forEach(configuration::set);
        return configuration;
    }

    private static void copySite(Path file, Configuration configuration) {
        try (InputStream input = Files.newInputStream(file)) {
            Configuration site = new Configuration(false);
            site.addResource(input, file.toString());
            HBaseConfiguration.merge(configuration, site);
        } catch (IOException | RuntimeException e) {
            // The XML parser quotes the text that it trips over, which can be a password.
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "hbase-site " + file + " cannot be read: "
                            + (e instanceof IOException ? e : "it is not a valid Hadoop configuration in XML"));
        }
    }

    /** Each source gets its own login. Only the switch that turns Kerberos on is Hadoop's, and so the whole process's. */
    private static User login(HBaseSettings.Kerberos kerberos, Configuration configuration) {
        if (!Files.isReadable(kerberos.keytab())) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION, "The keytab " + kerberos.keytab() + " cannot be read");
        }
        try {
            UserGroupInformation.setConfiguration(configuration);
            return User.create(UserGroupInformation.loginUserFromKeytabAndReturnUGI(
                    kerberos.principal(), kerberos.keytab().toString()));
        } catch (IOException | IllegalArgumentException e) {
            throw new SluiceException(ErrorCode.SOURCE_REFUSED, "The Kerberos login failed: " + e.getMessage(), e);
        }
    }
}
