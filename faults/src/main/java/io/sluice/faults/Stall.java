package io.sluice.faults;

import io.sluice.sandbox.Node;
import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A store's process is frozen in a scan, so its connections stay open and silent: first briefly, then past the timeout. */
record Stall(Store store) implements Scenario {
    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        GatewayProcess gateway = world.gateway();
        Node node = store.node(world);
        Connection connection = trial.keep(gateway.connect(Client.SLUICE));
        Query elsewhere = store.other().range(store.other().schema, 0, 3000);
        elsewhere.check(connection);

        Duration brief = trial.isShort() ? Duration.ofMillis(500) : store.defaultTimeout.dividedBy(2);
        try (PausedScan scan =
                new PausedScan(gateway.connect(Client.PGJDBC), store.scan(store.schema + ".events", world.rows))) {
            node.freeze();
            CompletableFuture<Outcome> rest;
            try {
                scan.requireUnderWay(connection);
                rest = CompletableFuture.supplyAsync(scan::finish);
                Thread.sleep(brief.toMillis());
                Trial.require(!rest.isDone(), "The scan ended while its store was frozen");
            } finally {
                node.thaw();
            }
            trial.figure(
                    "A scan through a stall of " + Report.seconds(brief),
                    rest.join().requireExact());
        }

        String schema = "stalling_" + store.schema;
        Query range = store.range(schema, 0, 3000);
        range.awaitExact(connection);
        PausedScan scan =
                trial.keep(new PausedScan(gateway.connect(Client.SLUICE), store.scan(schema + ".events", world.rows)));
        node.freeze();
        try {
            scan.recordHit(trial, gateway);
            trial.figure(
                    "A scan in a stall that lasts",
                    scan.finish()
                            .requireError(
                                    Outcome.UNAVAILABLE,
                                    store.title,
                                    world.timeout(store).multipliedBy(2).plus(Outcome.SLACK)));
            trial.figure(
                    store.other().title + ", meanwhile",
                    Outcome.of(() -> elsewhere.check(connection)).requireExact());
        } finally {
            node.thaw();
        }
        trial.figure(
                "From its end to a whole exact scan",
                store.scan(schema + ".events", world.rows).awaitExact(connection));
    }
}
