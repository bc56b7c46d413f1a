package io.sluice.faults;

import com.google.common.collect.ImmutableMap;

/** Every scenario by name, in the order in which they run. */
final class Scenarios {
    static final ImmutableMap<String, Scenario> ALL = ImmutableMap.<String, Scenario>builder()
            .put("down-at-start", new DownAtStart())
            .put("registry-down", new RegistryDown())
            .put("kafka-stalls", new Stall(Store.KAFKA))
            .put("hbase-stalls", new Stall(Store.HBASE))
            .put("broker-killed", new BrokerKilled())
            .put("region-server-killed", new RegionServerKilled())
            .put("disk-full", new DiskFull())
            .put("idle-connections", new IdleConnections())
            .put("vanishing-clients", new VanishingClients())
            .put("soak", new Soak())
            .buildOrThrow();

    private Scenarios() {}
}
