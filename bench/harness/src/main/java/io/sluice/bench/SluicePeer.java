package io.sluice.bench;

import io.sluice.bench.JdbcServer.Driver;
import io.sluice.bench.Workload.Shape;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** {@code ./sluice serve} with its default settings, through Sluice's driver with no options. */
final class SluicePeer extends ServerPeer {
    private static final int PGJDBC_FETCH_SIZE = 10_000;

    private final Stores stores;
    private final String javaOptions;

    SluicePeer(Stores stores, String javaOptions) {
        super(Column.SLUICE);
        this.stores = stores;
        this.javaOptions = javaOptions;
    }

    @Override
    boolean canDo(Workload workload) {
        return true;
    }

    @Override
    JdbcServer launch() {
        return JdbcServer.sluice(stores, javaOptions);
    }

    @Override
    Map<Column, List<Way>> ways(Workload workload, JdbcServer server) {
        Map<Column, List<Way>> ways = new EnumMap<>(Column.class);
        if (workload.shape() != Shape.CROWD) {
            ways.put(Column.SLUICE, way(workload, () -> withoutCache(server.connect(Driver.SLUICE))));
        }
        if (workload.shape() == Shape.CROWD || workload.shape() == Shape.DASHBOARD) {
            ways.put(Column.SLUICE_CACHED, way(workload, () -> server.connect(Driver.SLUICE)));
        }
        if (workload.shape() == Shape.EXPORT) {
            ways.put(Column.SLUICE_STOCK_DRIVER, way(workload, () -> withoutCache(server.connect(Driver.STOCK))));
        }
        if (workload.shape() == Shape.EXPORT && workload.data() instanceof Events) {
            ways.put(
                    Column.SLUICE_PGJDBC,
                    List.of(
                            throughPgjdbc("text", "", workload, server),
                            throughPgjdbc("binary", "?prepareThreshold=-1", workload, server)));
        }
        return ways;
    }

    /** pgjdbc holds a whole result in memory, unless it has a fetch size and is in a transaction. */
    private static Way throughPgjdbc(String tuning, String options, Workload workload, JdbcServer server) {
        Supplier<Connection> connect = () -> {
            try {
                Connection connection = withoutCache(
                        DriverManager.getConnection("jdbc:" + server.postgresAddress() + options, "bench", ""));
                connection.setAutoCommit(false);
                return connection;
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        };
        return JdbcWork.way(tuning, connect, workload, sql -> sql, PGJDBC_FETCH_SIZE);
    }

    private static List<Way> way(Workload workload, Supplier<Connection> connect) {
        return List.of(JdbcWork.way("", connect, workload, sql -> sql, 0));
    }

    static Connection withoutCache(Connection connection) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET cache = off");
            return connection;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
