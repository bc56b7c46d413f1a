package io.sluice.bench;

import java.util.List;

/** {@code ./sluice serve} with no configuration, through the stock driver at its default fetch size. */
final class SluicePeer implements Peer {
    private final JdbcServer server;

    SluicePeer(Stores stores, String javaOptions) {
        server = JdbcServer.sluice(stores, javaOptions);
    }

    @Override
    public String name() {
        return "Sluice";
    }

    @Override
    public List<Way> ways(Workload workload) {
        return List.of(server.way("", workload, 100));
    }

    @Override
    public void close() {
        server.close();
    }
}
