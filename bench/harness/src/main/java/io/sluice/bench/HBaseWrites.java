package io.sluice.bench;

import static io.sluice.bench.Users.AGE;
import static io.sluice.bench.Users.COUNTRY;
import static io.sluice.bench.Users.FAMILY;
import static io.sluice.bench.Users.FULL_NAME;
import static io.sluice.bench.Users.SCORE;

import com.google.common.io.Closer;
import io.sluice.bench.Users.User;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Writes of {@link Users} to HBase, with its log on. Each call has a prefix of its own for the keys, so its rows are new,
 * and a scan checks every cell.
 */
final class HBaseWrites {
    static final String MUTATOR = "BufferedMutator";
    static final String CLIENT = "HBase client";
    static final String PHOENIX = "Phoenix";
    static final int BATCH = 1000;

    private static final String COPIES = "COPIES";
    private static final String PHOENIX_COPIES = "PHOENIX_COPIES";
    private static final String PHOENIX_TABLE = """
            CREATE TABLE phoenix_copies (
                id VARCHAR PRIMARY KEY, d.name VARCHAR, d.country VARCHAR, d.age UNSIGNED_INT, d.score UNSIGNED_LONG)
            COLUMN_ENCODED_BYTES = 0, UPDATE_CACHE_FREQUENCY = 'NEVER'""";
    private static final String UPSERT = "UPSERT INTO %s (id, name, country, age, score) VALUES (?, ?, ?, ?, ?)";

    private final Stores stores;
    private final int rows;
    private final Connection phoenix;
    private int prefixes;

    HBaseWrites(Stores stores, Closer closer, int rows) throws Exception {
        this.stores = stores;
        this.rows = rows;
        for (String table : List.of(Users.NAME, COPIES)) {
            stores.hbase().createTable(table, List.of(Bytes.toString(FAMILY)), List.of());
            stores.declareTable(Users.mapping(table));
        }
        stores.hbase().put(Users.NAME, Users.all().limit(rows).map(user -> user.put("")));
        stores.hbase().flush(Users.NAME);
        PhoenixPeer peer = new PhoenixPeer(stores);
        closer.register(peer::close);
        phoenix = peer.connect(PHOENIX_TABLE);
        phoenix.setAutoCommit(false);
    }

    Turns copy(Connection sluice, String verb) {
        return new Turns()
                .add(Writes.SLUICE, number -> {
                    String prefix = nextPrefix();
                    try (Statement statement = sluice.createStatement()) {
                        int count = statement.executeUpdate(
                                "%s INTO hbase.copies SELECT '%s' || id, name, country, age, score FROM hbase.users"
                                        .formatted(verb, prefix));
                        return () -> count == rows && arrived(COPIES, prefix, rows);
                    }
                })
                .add(MUTATOR, number -> copyPlainly());
    }

    private Callable<Boolean> copyPlainly() throws IOException {
        String prefix = nextPrefix();
        try (Table source = table(Users.NAME);
                ResultScanner scanner = source.getScanner(new Scan());
                BufferedMutator mutator = stores.hbase().connection().getBufferedMutator(TableName.valueOf(COPIES))) {
            for (Result row : scanner) {
                Put put = new Put(Bytes.add(Bytes.toBytes(prefix), row.getRow()));
                for (Cell cell : row.rawCells()) {
                    put.addColumn(FAMILY, CellUtil.cloneQualifier(cell), CellUtil.cloneValue(cell));
                }
                mutator.mutate(put);
            }
        }
        return () -> arrived(COPIES, prefix, rows);
    }

    Turns batches(Connection sluice) throws Exception {
        return upserts(sluice, rows);
    }

    Turns singleRows(Connection sluice) throws Exception {
        return upserts(sluice, 1).add(CLIENT, number -> {
            String prefix = nextPrefix();
            try (Table table = table(COPIES)) {
                table.put(Users.user(0).put(prefix));
            }
            return () -> arrived(COPIES, prefix, 1);
        });
    }

    private Turns upserts(Connection sluice, int count) throws Exception {
        ClassLoader loader = phoenix.getClass().getClassLoader();
        PreparedStatement own = sluice.prepareStatement(UPSERT.formatted("hbase.copies"));
        PreparedStatement other = phoenix.prepareStatement(UPSERT.formatted(PHOENIX_COPIES));
        return new Turns()
                .add(Writes.SLUICE, number -> upsert(own, COPIES, count))
                .add(PHOENIX, number -> PhoenixPeer.within(loader, () -> upsert(other, PHOENIX_COPIES, count)));
    }

    /** Each batch is durable before the next starts. */
    private Callable<Boolean> upsert(PreparedStatement statement, String table, int count) throws SQLException {
        String prefix = nextPrefix();
        for (int first = 0; first < count; first += BATCH) {
            for (int row = first; row < Math.min(first + BATCH, count); row++) {
                User user = Users.user(row);
                statement.setString(1, prefix + user.id());
                statement.setString(2, user.name());
                statement.setString(3, user.country());
                statement.setInt(4, (int) user.age());
                statement.setLong(5, user.score());
                if (count > 1) {
                    statement.addBatch();
                }
            }
            if (count > 1) {
                statement.executeBatch();
            } else {
                statement.executeUpdate();
            }
            if (!statement.getConnection().getAutoCommit()) {
                statement.getConnection().commit();
            }
        }
        return () -> arrived(table, prefix, count);
    }

    private boolean arrived(String name, String prefix, int count) throws IOException {
        int found = 0;
        try (Table table = table(name);
                ResultScanner scanner =
                        table.getScanner(new Scan().setStartStopRowForPrefixScan(Bytes.toBytes(prefix)))) {
            for (Result row : scanner) {
                User user = new User(
                        Bytes.toString(row.getRow()).substring(prefix.length()),
                        Bytes.toString(row.getValue(FAMILY, FULL_NAME)),
                        Bytes.toString(row.getValue(FAMILY, COUNTRY)),
                        Bytes.toInt(row.getValue(FAMILY, AGE)),
                        Bytes.toLong(row.getValue(FAMILY, SCORE)));
                if (!user.equals(Users.user(found++))) {
                    return false;
                }
            }
        }
        return found == count;
    }

    private Table table(String name) throws IOException {
        return stores.hbase().connection().getTable(TableName.valueOf(name));
    }

    private String nextPrefix() {
        return ++prefixes + "-";
    }
}
