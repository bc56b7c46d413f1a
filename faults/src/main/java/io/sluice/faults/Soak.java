package io.sluice.faults;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Clients that scan, look up, write and stream without a pause. Afterwards the gateway holds what it held before. */
final class Soak implements Scenario {
    private static final int SCANNED_ROWS = 1500;
    private static final int STREAMED_ROWS = 100;
    private static final String TOO_BUSY = "53300";

    private enum Kind {
        LOOKUPS(50),
        SCANS(20),
        WRITES(20),
        STREAMS(5),
        ABANDONED_SCANS(2),
        NEW_CONNECTIONS(3);

        private final int percent;

        Kind(int percent) {
            this.percent = percent;
        }

        static Kind pick(SplittableRandom random) {
            int left = random.nextInt(100);
            for (Kind kind : values()) {
                left -= kind.percent;
                if (left < 0) {
                    return kind;
                }
            }
            throw new AssertionError("The shares do not add up");
        }
    }

    @Override
    public void run(Trial trial) throws Exception {
        int clients = trial.isShort() ? 20 : 200;
        // A cache that fills would look like a leak, so it is small.
        GatewayProcess gateway = trial.isShort()
                ? trial.world.gateway()
                : trial.gateway("engine: {cache-size: 8MB}\n" + trial.world.schemas(), "-Xmx2g");
        Load load = new Load(gateway, trial.world.rows);
        load.prepare();
        Census base = Census.of(gateway);
        trial.figure("Before", base);

        Instant end = Instant.now().plus(trial.world.soak);
        Crowd.run(clients, clients, client -> load.work(client, end));
        trial.figure(
                "Load", clients + " clients for " + trial.world.soak.toSeconds() + " s, half of them on each port");
        trial.figure(
                "Statements",
                load.done.entrySet().stream()
                        .map(entry -> Report.number(entry.getValue()) + " "
                                + entry.getKey().name().toLowerCase(Locale.ROOT).replace('_', ' '))
                        .collect(Collectors.joining(", ")));
        trial.figure("Refused with SQLSTATE 53300", load.refused.get());
        trial.figure("With a paused scan of each store", load.censusInScans());
        trial.figure("Written rows, read back exactly", load.checkWritten());
        base.awaitReturn(trial, gateway, !trial.isShort());
    }

    private static final class Load {
        final Map<Kind, Long> done = new ConcurrentSkipListMap<>();
        final AtomicLong refused = new AtomicLong();

        private final GatewayProcess gateway;
        private final int rows;
        private final AtomicInteger nextRow = new AtomicInteger();
        private final Map<Store, Checksum> written = new ConcurrentSkipListMap<>();

        Load(GatewayProcess gateway, int rows) {
            this.gateway = gateway;
            this.rows = rows;
        }

        /** Does each kind of work once, so that the base has what the gateway sets up on first use. */
        void prepare() throws SQLException {
            try (Connection connection = gateway.connect(Client.SLUICE);
                    Statement statement = connection.createStatement()) {
                statement.execute("CREATE TABLE kafka.written (id VARCHAR, payload VARCHAR)");
                statement.execute("CREATE TABLE hbase.written (id VARCHAR PRIMARY KEY, payload VARCHAR)");
            }
            for (Client client : Client.values()) {
                try (Connection connection = gateway.connect(client)) {
                    for (Kind kind : Kind.values()) {
                        for (Store store : Store.values()) {
                            perform(kind, store, 0, client, connection);
                        }
                    }
                }
            }
        }

        void work(int number, Instant end) throws SQLException {
            SplittableRandom random = new SplittableRandom(number);
            Client client = Client.inTurn(number);
            try (Connection connection = gateway.connect(client)) {
                while (Instant.now().isBefore(end)) {
                    Kind kind = Kind.pick(random);
                    int row = random.nextInt((rows - SCANNED_ROWS) / World.PARTITIONS) * World.PARTITIONS;
                    try {
                        perform(kind, random.nextBoolean() ? Store.KAFKA : Store.HBASE, row, client, connection);
                        done.merge(kind, 1L, Long::sum);
                    } catch (SQLException e) {
                        if (!TOO_BUSY.equals(e.getSQLState())) {
                            throw e;
                        }
                        refused.incrementAndGet();
                    }
                }
            }
        }

        private void perform(Kind kind, Store store, int row, Client client, Connection connection)
                throws SQLException {
            switch (kind) {
                case LOOKUPS -> store.lookup(row).check(connection);
                case SCANS -> store.range(store.schema, row, row + SCANNED_ROWS).check(connection);
                case WRITES -> write(store, connection);
                case STREAMS -> stream(row).check(connection);
                case ABANDONED_SCANS -> pause(store, client).close();
                case NEW_CONNECTIONS -> {
                    try (Connection another = gateway.connect(client)) {
                        store.lookup(row).check(another);
                    }
                }
            }
        }

        /** A whole scan that is closed after its first row. */
        private PausedScan pause(Store store, Client client) throws SQLException {
            return new PausedScan(gateway.connect(client), store.scan(store.schema + ".events", 0));
        }

        private static Query stream(int row) {
            return new Query(
                    "SELECT STREAM e.id, h.payload FROM kafka.events e JOIN hbase.events h ON h.rowkey = e.id"
                            + " WHERE e._partition = 0 AND e._offset >= %d LIMIT %d"
                                    .formatted(row / World.PARTITIONS, STREAMED_ROWS),
                    Checksum.of(IntStream.range(0, STREAMED_ROWS).map(index -> row + index * World.PARTITIONS)));
        }

        private void write(Store store, Connection connection) throws SQLException {
            int row = nextRow.getAndIncrement();
            try (PreparedStatement insert = connection.prepareStatement(
                    "INSERT INTO " + store.schema + ".written (id, payload) VALUES (?, ?)")) {
                insert.setString(1, Rows.id(row));
                insert.setString(2, Rows.payload(row));
                Trial.require(insert.executeUpdate() == 1, "A write did not count its row");
            }
            written.merge(store, Checksum.ofRows(row, row + 1), Checksum::plus);
        }

        /** Shows that the census sees what it is to find freed. */
        Census censusInScans() throws SQLException, IOException {
            try (PausedScan kafka = pause(Store.KAFKA, Client.SLUICE);
                    PausedScan hbase = pause(Store.HBASE, Client.SLUICE)) {
                Census census = Census.of(gateway);
                Trial.require(
                        census.consumers() > 0
                                && census.scanners() > 0
                                && census.cursors() > 0
                                && census.sessions() > 0,
                        "The census misses open scans: " + census);
                return census;
            }
        }

        long checkWritten() throws SQLException {
            try (Connection connection = gateway.connect(Client.SLUICE)) {
                for (Map.Entry<Store, Checksum> entry : written.entrySet()) {
                    new Query("SELECT id, payload FROM " + entry.getKey().schema + ".written", entry.getValue())
                            .check(connection);
                }
            }
            return written.values().stream().mapToLong(Checksum::rows).sum();
        }
    }
}
