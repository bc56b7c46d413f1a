package io.sluice.faults;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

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
            .put("past-limits", new PastLimits())
            .put("idle-connections", new IdleConnections())
            .put("vanishing-clients", new VanishingClients())
            .put("soak", new Soak())
            .buildOrThrow();

    /** Each mostly waits, and for another store, so the short form runs them at once. */
    private static final Set<String> KILLS = Set.of("broker-killed", "region-server-killed");

    private Scenarios() {}

    static Report run(World world, Collection<String> names) {
        List<CompletableFuture<Report.Result>> runs = new ArrayList<>();
        ALL.forEach((name, scenario) -> {
            if (names.contains(name)) {
                boolean isShared = world.isShort && KILLS.contains(name);
                if (!isShared) {
                    runs.forEach(CompletableFuture::join);
                }
                runs.add(CompletableFuture.supplyAsync(
                        () -> world.run(name, scenario), isShared ? work -> new Thread(work).start() : Runnable::run));
            }
        });
        return new Report(runs.stream().map(CompletableFuture::join).toList());
    }
}
