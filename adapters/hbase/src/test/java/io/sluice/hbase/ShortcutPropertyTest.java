package io.sluice.hbase;

import static io.sluice.hbase.Tables.HBASE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.conformance.Constraints;
import io.sluice.conformance.Scans;
import io.sluice.conformance.TestContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.hadoop.hbase.client.Delete;

/** Whatever the mapping, the data and the constraint, the shortcuts find the rows that were written and match. */
class ShortcutPropertyTest {
    private static final int CONSTRAINTS = 25;
    private static final int TRIES_IN_A_TABLE = 15;

    private static String name;
    private static long version;

    @Property(tries = 120, seed = "7", shrinking = ShrinkingMode.OFF)
    void findsWhatAFullScanWouldFind(@ForAll Random random) throws Exception {
        // Making a table takes longer than emptying one, until the deleted rows pile up.
        if (version++ % TRIES_IN_A_TABLE == 0) {
            name = Tables.create(Stream.of(), "0", "a", "é");
        }
        RandomTable written = new RandomTable(random, version);
        HBASE.put(name, written.puts.values().stream());
        TableMapping mapping = written.mapping(name);
        try (Source source = Tables.connect(Map.of("mapped", mapping))) {
            Table table = source.table("mapped").orElseThrow();
            check(table, written, Constraint.ALL, written.names(), mapping);
            for (int attempt = 0; attempt < CONSTRAINTS; attempt++) {
                Constraint constraint = constraint(written, random);
                List<String> columns = written.names().stream()
                        .filter(column -> constraint.columns().containsKey(column) || random.nextBoolean())
                        .toList();
                check(table, written, constraint, columns, mapping);
                checkOrder(table, written, constraint, random, mapping);
            }
        } finally {
            HBASE.put(name, written.puts.keySet().stream().map(key -> new Delete(key.bytes(), version)));
        }
    }

    private static Constraint constraint(RandomTable written, Random random) {
        Constraint constraint = Constraint.ALL;
        int keyChance = random.nextInt(5);
        for (String column : written.names()) {
            if (column.startsWith("k") ? random.nextInt(4) < keyChance : random.nextInt(keyChance + 2) == 0) {
                List<Object> values = project(written, List.of(column)).stream()
                        .map(row -> row.get(0))
                        .filter(value -> !RandomTable.BAD.equals(value))
                        .toList();
                constraint = constraint.and(column, Constraints.around(values, random));
            }
        }
        return constraint;
    }

    private static void check(
            Table table, RandomTable written, Constraint constraint, List<String> columns, TableMapping mapping) {
        List<List<Object>> returned = read(table, Scans.request(table, constraint, columns.toArray(String[]::new)));
        List<List<Object>> kept = table.enforces(constraint) ? returned : surviving(returned, columns, constraint);
        Multiset<List<Object>> found = HashMultiset.create(kept);
        Multiset<List<Object>> expected =
                HashMultiset.create(surviving(project(written, columns), columns, constraint));
        assertThat(List.of(Multisets.difference(expected, found), Multisets.difference(found, expected)))
                .as("missing and extra rows of %s%n%s%n%s", mapping, constraint, columns)
                .allMatch(Multiset::isEmpty);
    }

    private static void checkOrder(
            Table table, RandomTable written, Constraint constraint, Random random, TableMapping mapping) {
        boolean reversed = random.nextBoolean();
        List<SortKey> order = mapping.key().stream()
                .limit(1 + random.nextInt(3))
                .map(part -> new SortKey(
                        part.name(), part.descending() != reversed != (random.nextInt(8) == 0), random.nextBoolean()))
                .toList();
        if (!table.canOrderBy(order)) {
            return;
        }
        OptionalLong limit = table.enforces(constraint) && random.nextBoolean()
                ? OptionalLong.of(1 + random.nextInt(9))
                : OptionalLong.empty();
        List<String> columns = written.names();
        ScanRequest request = new ScanRequest(
                columns.stream().map(column -> Scans.column(table, column)).toList(), constraint, order, limit);
        List<List<Object>> expected = new ArrayList<>(surviving(project(written, columns), columns, constraint));
        expected.sort(Scans.ordering(request));
        List<List<Object>> returned = surviving(read(table, request), columns, constraint);

        int count = (int) Math.min(expected.size(), limit.orElse(Long.MAX_VALUE));
        assertThat(returned.stream().limit(limit.orElse(Long.MAX_VALUE)).toList())
                .as("%s%n%s", mapping, request)
                .usingElementComparator(Scans.ordering(request))
                .containsExactlyElementsOf(expected.subList(0, count))
                .isSortedAccordingTo(Scans.ordering(request));
    }

    private static List<List<Object>> read(Table table, ScanRequest request) {
        Batch batch = Scans.read(table, request, new TestContext());
        List<List<Object>> rows = Scans.rows(batch);
        for (BadRow bad : batch.badRows()) {
            bad.columns().stream().forEach(column -> rows.get(bad.row()).set(column, RandomTable.BAD));
        }
        return rows;
    }

    private static List<List<Object>> project(RandomTable written, List<String> columns) {
        List<Integer> indexes = columns.stream().map(written.names()::indexOf).toList();
        return written.rows.values().stream()
                .map(row -> indexes.stream().map(row::get).toList())
                .toList();
    }

    /** A row with a bad cell survives the conditions on that cell, and so fails the query. */
    private static List<List<Object>> surviving(
            Collection<List<Object>> rows, List<String> columns, Constraint constraint) {
        return rows.stream()
                .filter(row -> !constraint.isNone())
                .filter(row -> constraint.columns().entrySet().stream().allMatch(entry -> {
                    Object value = row.get(columns.indexOf(entry.getKey()));
                    return RandomTable.BAD.equals(value) || entry.getValue().contains(value);
                }))
                .toList();
    }
}
