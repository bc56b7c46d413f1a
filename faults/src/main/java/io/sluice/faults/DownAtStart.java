package io.sluice.faults;

import java.net.URI;
import java.sql.Connection;
import java.util.EnumMap;
import java.util.Map;

/** The gateway starts while neither store takes connections. They come up one after the other. */
final class DownAtStart implements Scenario {
    @Override
    public void run(Trial trial) throws Exception {
        World world = trial.world;
        Map<Store, Relay> relays = new EnumMap<>(Store.class);
        StringBuilder schemas = new StringBuilder("schemas:\n");
        for (Store store : Store.values()) {
            Relay relay =
                    trial.keep(new Relay(URI.create("//" + store.address(world)).getPort()));
            relay.goDown();
            relays.put(store, relay);
            schemas.append(world.schema(store.schema, store, "127.0.0.1:" + relay.port()));
        }
        Connection connection =
                trial.keep(trial.gateway(schemas.toString(), "-Xmx256m").connect(Client.SLUICE));
        for (Map.Entry<Store, Relay> entry : relays.entrySet()) {
            Store store = entry.getKey();
            Query query = store.range(store.schema, 0, 3000);
            trial.figure(
                    store.title + " is down",
                    Outcome.of(() -> query.check(connection))
                            .requireError(
                                    Outcome.UNAVAILABLE,
                                    store.title,
                                    world.timeout(store).plus(Outcome.SLACK)));
            entry.getValue().comeBack();
            trial.figure("From its start to an exact answer", query.awaitExact(connection));
        }
    }
}
