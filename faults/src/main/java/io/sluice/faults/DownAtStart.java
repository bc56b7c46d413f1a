package io.sluice.faults;

import java.sql.Connection;

/** The gateway starts while the addresses of two schemas take no connections. They come up one after the other. */
final class DownAtStart implements Scenario {
    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        Connection connection = trial.keep(world.gateway().connect(Client.SLUICE));
        for (Store store : Store.values()) {
            Query query = store.range("late_" + store.schema, 0, 3000);
            trial.figure(
                    store.title + " is down",
                    Outcome.of(() -> query.check(connection))
                            .requireError(
                                    Outcome.UNAVAILABLE,
                                    store.title,
                                    world.timeout(store).plus(Outcome.SLACK)));
            Query elsewhere = store.other().range(store.other().schema, 0, 3000);
            trial.figure(
                    store.other().title + ", meanwhile",
                    Outcome.of(() -> elsewhere.check(connection)).requireExact());
            world.lateRelay(store).comeBack();
            trial.figure("From its start to an exact answer", query.awaitExact(connection));
        }
    }
}
