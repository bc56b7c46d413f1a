package io.sluice.faults;

import java.sql.Connection;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Connections that have run a query and then do nothing. They cost no thread, slow nobody down, and still work. */
final class IdleConnections implements Scenario {
    private static final int AT_ONCE = 4;
    private static final int LOOKUPS = 201;

    @Override
    public void run(Trial trial) throws Exception {
        int count = trial.isShort() ? 200 : 5000;
        GatewayProcess gateway =
                trial.isShort() ? trial.world.gateway() : trial.gateway(trial.world.schemas(), "-Xmx512m");
        Connection active = trial.keep(gateway.connect(Client.SLUICE));
        Store.HBASE.lookup(0).check(active);
        Census base = Census.of(gateway);
        trial.figure("Before", base);

        Map<Integer, Connection> idle = new ConcurrentHashMap<>();
        try {
            Crowd.run(count, AT_ONCE, client -> {
                Connection connection = gateway.connect(Client.inTurn(client));
                idle.put(client, connection);
                Store.HBASE.lookup(client % 100).check(connection);
            });
            Census held = Census.of(gateway);
            trial.figure("With " + Report.number(count) + ", half of them on each port", held);
            Trial.require(held.sessions() > count, "Not all connections are open");
            Trial.require(held.threads() < base.threads() + 50, "Idle connections hold threads");
            trial.figure("Heap for each", (held.heapBytes() - base.heapBytes()) / count / 1024 + " KB");

            long[] times = new long[LOOKUPS];
            for (int index = 0; index < LOOKUPS; index++) {
                Query lookup = Store.HBASE.lookup(index % 100);
                times[index] = Outcome.of(() -> lookup.check(active))
                        .requireExact()
                        .time()
                        .toNanos();
            }
            Arrays.sort(times);
            trial.figure("Median lookup meanwhile", String.format(Locale.ROOT, "%.1f ms", times[LOOKUPS / 2] / 1e6));
            Crowd.run(
                    count,
                    AT_ONCE,
                    client -> Store.HBASE.lookup(client % 100).check(Objects.requireNonNull(idle.get(client))));
        } finally {
            for (Connection connection : idle.values()) {
                connection.close();
            }
        }
        base.awaitReturn(trial, gateway, false);
    }
}
