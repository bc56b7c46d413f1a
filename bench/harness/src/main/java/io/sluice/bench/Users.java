package io.sluice.bench;

import io.sluice.sandbox.HBaseSandbox;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;

/** The HBase table {@code USERS}, and a topic that names some of its rows. Each row follows from its number. */
enum Users implements DataSet {
    TABLE {
        @Override
        public String description() {
            return "1,000,000 rows in HBase";
        }

        @Override
        public void load(Stores stores) {
            if (!stores.declareTable(mapping(NAME))) {
                return;
            }
            HBaseSandbox hbase = stores.hbase();
            hbase.createTable(
                    NAME,
                    List.of(Bytes.toString(FAMILY)),
                    IntStream.range(1, REGIONS).mapToObj(Users::regionStart).toList());
            hbase.put(NAME, all().map(user -> user.put("").setDurability(Durability.SKIP_WAL)));
            hbase.flush(NAME);
        }
    },
    WITH_VISITS {
        @Override
        public String description() {
            return "1,000 visits in Kafka, by users in HBase";
        }

        @Override
        public void load(Stores stores) {
            TABLE.load(stores);
            stores.kafka().createTopic("visits", 1);
            stores.kafka()
                    .produce(
                            "visits",
                            visitors()
                                    .map(user -> "{\"user_id\":\"" + user.id() + "\"}")
                                    .toArray(String[]::new));
        }
    };

    static final String NAME = "USERS";
    static final int ROWS = 1_000_000;
    static final int REGIONS = 4;

    static final byte[] FAMILY = Bytes.toBytes("D");
    static final byte[] FULL_NAME = Bytes.toBytes("NAME");
    static final byte[] COUNTRY = Bytes.toBytes("COUNTRY");
    static final byte[] AGE = Bytes.toBytes("AGE");
    static final byte[] SCORE = Bytes.toBytes("SCORE");

    private static final int VISITS = 1000;
    private static final List<String> COUNTRIES = List.of("US", "CN", "IN", "BR", "DE", "JP", "FR", "NG");
    private static final String MAPPING = """
            %s: {table: %s, key: [{name: id, type: VARCHAR}], columns: [
                {name: name, cell: 'D:NAME', type: VARCHAR},
                {name: country, cell: 'D:COUNTRY', type: VARCHAR},
                {name: age, cell: 'D:AGE', type: INTEGER, encoding: binary},
                {name: score, cell: 'D:SCORE', type: BIGINT, encoding: binary}]}""";

    record User(String id, String name, String country, long age, long score) {
        List<Object> values() {
            return List.of(id, name, country, age, score);
        }

        Put put(String prefix) {
            return new Put(Bytes.toBytes(prefix + id))
                    .addColumn(FAMILY, FULL_NAME, Bytes.toBytes(name))
                    .addColumn(FAMILY, COUNTRY, Bytes.toBytes(country))
                    .addColumn(FAMILY, AGE, Bytes.toBytes((int) age))
                    .addColumn(FAMILY, SCORE, Bytes.toBytes(score));
        }
    }

    static String mapping(String table) {
        return MAPPING.formatted(table.toLowerCase(Locale.ROOT), table);
    }

    static User user(int number) {
        SplittableRandom random = new SplittableRandom(number);
        return new User(
                "u" + (ROWS + number),
                "User " + number,
                COUNTRIES.get(random.nextInt(COUNTRIES.size())),
                18 + random.nextInt(70),
                random.nextInt(60_000));
    }

    /** Another user for each of a million runs, from all over the table. */
    static User pick(long run) {
        return user((int) (run * 7919 % ROWS));
    }

    static Stream<User> all() {
        return IntStream.range(0, ROWS).mapToObj(Users::user);
    }

    static Stream<User> visitors() {
        return IntStream.range(0, VISITS).mapToObj(Users::pick);
    }

    static byte[] regionStart(int region) {
        return Bytes.toBytes(user(region * (ROWS / REGIONS)).id());
    }
}
