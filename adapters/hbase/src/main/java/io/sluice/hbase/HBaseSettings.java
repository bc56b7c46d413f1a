package io.sluice.hbase;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A schema of {@code type: hbase}.
 *
 * @param zookeeper as {@code host:port,host:port/parent}
 * @param properties for the HBase client; they replace those of {@code hbaseSite}
 * @param timeout how long one call may take, with its retries
 * @param maxScanners how many scanners all queries together keep open
 */
public record HBaseSettings(
        @Nullable String zookeeper,
        @Nullable Path hbaseSite,
        @Nullable Kerberos kerberos,
        Map<String, String> properties,
        Duration timeout,
        Integer maxScanners,
        Map<String, TableMapping> tables,
        Boolean writable) {
    public record Kerberos(String principal, Path keytab) {
        public Kerberos(@Nullable String principal, @Nullable Path keytab) {
            checkArgument(principal != null && keytab != null, "kerberos needs a principal and a keytab");
            this.principal = principal;
            this.keytab = keytab;
        }
    }

    public HBaseSettings(
            @Nullable String zookeeper,
            @Nullable Path hbaseSite,
            @Nullable Kerberos kerberos,
            @Nullable Map<String, String> properties,
            @Nullable Duration timeout,
            @Nullable Integer maxScanners,
            @Nullable Map<String, TableMapping> tables,
            @Nullable Boolean writable) {
        checkArgument(zookeeper != null || hbaseSite != null, "give zookeeper, as HOST:PORT, or hbase-site");
        checkArgument(
                zookeeper == null || zookeeper.matches("[^\\s,/]+(,[^\\s,/]+)*(/[^\\s/]\\S*)?"),
                "zookeeper must look like HOST:PORT or HOST:PORT,HOST:PORT/parent, not '%s'",
                zookeeper);
        this.zookeeper = zookeeper;
        this.writable = writable != null && writable;
        this.hbaseSite = hbaseSite;
        this.kerberos = kerberos;
        this.properties = properties == null ? Map.of() : Map.copyOf(properties);
        this.timeout = timeout == null ? Duration.ofSeconds(10) : timeout;
        this.maxScanners = maxScanners == null ? 32 : maxScanners;
        this.tables = tables == null ? Map.of() : ImmutableMap.copyOf(tables);
        checkArgument(
                this.timeout.toMillis() > 0 && this.timeout.compareTo(Duration.ofDays(1)) <= 0,
                "timeout must be from 1ms to 24h");
        checkArgument(this.maxScanners > 0, "max-scanners must be at least 1");
        this.tables.forEach((name, mapping) -> mapping.tableName(name));
    }

    public static HBaseSettings of(String zookeeper, Map<String, TableMapping> tables) {
        return new HBaseSettings(zookeeper, null, null, null, null, null, tables, null);
    }

    public HBaseSettings allowingWrites() {
        return new HBaseSettings(zookeeper, hbaseSite, kerberos, properties, timeout, maxScanners, tables, true);
    }
}
