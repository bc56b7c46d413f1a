package io.sluice.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/** Clients read one row of a large result, and then their connections are reset with no goodbye. */
final class VanishingClients implements Scenario {
    private static final int AT_ONCE = 8;

    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        int count = trial.isShort() ? 24 : 1000;
        // Over HTTP a client that has gone looks like a slow one, so only these timeouts free what it held.
        GatewayProcess gateway = trial.gateway("""
                server: {cursor-timeout: 2s, session-timeout: 3s}
                engine: {cache-size: 0, running-queries: 64}
                """ + world.schemas(), "-Xmx1g");
        Map<Store, Query> scans = new EnumMap<>(Store.class);
        for (Store store : Store.values()) {
            scans.put(store, store.scan(store.schema + ".events", world.rows));
            try (Connection connection = gateway.connect(Client.SLUICE)) {
                store.range(store.schema, 0, 3000).check(connection);
            }
        }
        Census base = Census.of(gateway);
        trial.figure("Before", base);

        AtomicInteger refusals = new AtomicInteger();
        Crowd.run(count, AT_ONCE, client -> {
            Query query = Objects.requireNonNull(scans.get(client % 4 < 2 ? Store.KAFKA : Store.HBASE));
            Trial.await("room for a scan", Trial.PATIENCE, () -> {
                Outcome outcome = Outcome.of(() -> vanish(gateway, Client.inTurn(client), query));
                outcome.requireExactOr("53200", "memory", Trial.PATIENCE);
                refusals.addAndGet(outcome.isExact() ? 0 : 1);
                return outcome.isExact();
            });
        });
        trial.figure("Clients that vanished in a result, half of them on each port", count);
        trial.figure("Scans refused for lack of memory, and tried again", refusals.get());
        trial.figure("When the last had gone", Census.of(gateway));
        base.awaitReturn(trial, gateway, !trial.isShort());
        for (Query query : scans.values()) {
            try (Connection connection = gateway.connect(Client.SLUICE)) {
                query.check(connection);
            }
        }
        trial.figure("Then a whole scan of each store", "Exact");
    }

    private static void vanish(GatewayProcess gateway, Client client, Query query) throws SQLException {
        try (Relay relay = new Relay(gateway.port(client));
                Connection watcher = gateway.connect(Client.SLUICE)) {
            PausedScan scan = new PausedScan(client.connect(relay.port()), query);
            relay.goDown();
            scan.requireUnderWay(watcher);
            // This frees the driver's side. Its goodbye reaches nobody, and whether it says so is up to the driver.
            var unused = Outcome.of(scan::close);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
