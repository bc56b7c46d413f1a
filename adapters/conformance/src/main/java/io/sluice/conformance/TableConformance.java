package io.sluice.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multisets;
import io.sluice.api.Column;
import io.sluice.api.Source;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What the engine relies on in every table. An adapter's test extends this, and fills one table. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class TableConformance {
    private static final int RANDOM_CONSTRAINTS = 120;

    /**
     * A table that nobody changes, with no bad rows. It tests most with a few hundred rows in several splits, and some
     * NULLs.
     *
     * @param source is closed by the suite
     * @param columns the columns whose values the test knows; the table may have more
     * @param rows the values of those columns, in any order of rows
     */
    public record Fixture(Source source, String table, List<String> columns, List<? extends List<?>> rows) {}

    private Fixture fixture;
    private Table table;
    private List<Column> readable;
    private List<Column> comparable;
    private List<List<@Nullable Object>> allRows;

    /** Called once. */
    protected abstract Fixture createFixture() throws Exception;

    @BeforeAll
    void readTable() throws Exception {
        fixture = createFixture();
        table = fixture.source().table(fixture.table()).orElseThrow();
        readable = table.columns().stream()
                .filter(column -> column.role() != Column.Role.ERROR)
                .toList();
        comparable =
                readable.stream().filter(column -> !column.type().isNested()).toList();
        allRows = read(ScanRequest.of(readable));
    }

    @AfterAll
    void closeSource() {
        fixture.source().close();
    }

    @Test
    void readsWhatWasWritten() {
        assertThat(fixture.rows()).isNotEmpty();
        assertSameRows(Scans.rows(table, fixture.columns().toArray(String[]::new)), fixture.rows(), "all rows");
    }

    @Test
    void describesItself() {
        List<String> names = table.columns().stream().map(Column::name).toList();
        assertThat(names).doesNotHaveDuplicates();
        assertThat(table.primaryKey()).isSubsetOf(names);
        assertThat(table.estimateRows(Constraint.ALL).orElse(0)).isNotNegative();
        assertThat(fixture.source().tableNames()).contains(fixture.table());
        assertThat(fixture.source().table(fixture.table() + " is not there")).isEmpty();
        assertThat(fixture.source().check()).isEmpty();
    }

    @Test
    void staysTheSameInstanceWhileNothingChanges() {
        fixture.source().refreshTableNames();
        fixture.source().refreshTable(fixture.table());
        assertThat(fixture.source().table(fixture.table())).containsSame(table);
        assertThat(table.withColumnsNamed(Set.of("unknown", readable.get(0).name())))
                .isSameAs(table);
        fixture.source()
                .tableFunctions()
                .values()
                .forEach(function -> assertThat(function.apply(table)).isSameAs(function.apply(table)));
    }

    @Test
    void readsAnySubsetOfColumns() {
        List<List<Column>> subsets = new ArrayList<>(List.of(List.of(), Lists.reverse(readable)));
        readable.forEach(column -> subsets.add(List.of(column)));
        for (List<Column> subset : subsets) {
            assertSameRows(read(ScanRequest.of(subset)), project(allRows, subset), subset);
        }
    }

    @Test
    void countsWhatItReads() {
        TestContext context = new TestContext();
        Scans.rows(table, ScanRequest.of(readable), context);
        assertThat(context.rowsRead()).isGreaterThanOrEqualTo(allRows.size());
    }

    @Test
    void readsEachRowOnceAtAnyParallelism() {
        for (int parallelism : List.of(1, 3, 16)) {
            TestContext context = new TestContext(parallelism, false);
            assertSameRows(Scans.rows(table, ScanRequest.of(readable), context), allRows, parallelism);
        }
    }

    @Test
    void returnsEveryRowOfAConstraintAndNoOtherIfItEnforcesIt() {
        Random random = new Random(1);
        for (int attempt = 0; attempt < RANDOM_CONSTRAINTS; attempt++) {
            Constraint constraint = attempt == 0
                    ? Constraint.ALL.and(comparable.get(0).name(), ValueSet.NONE)
                    : randomConstraint(random);
            ScanRequest request = ScanRequest.of(readable, constraint);
            List<List<@Nullable Object>> expected = Scans.matching(allRows, request);
            List<List<@Nullable Object>> returned = read(request);
            assertSameRows(Scans.matching(returned, request), expected, constraint);
            assertIncludes(allRows, returned, constraint);
            if (table.enforces(constraint)) {
                assertSameRows(returned, expected, constraint);
                // The engine need not read a column that the table filters for it.
                assertSameRows(read(ScanRequest.of(List.of(), constraint)), project(expected, List.of()), constraint);
            }
        }
    }

    @Test
    void returnsAtLeastTheRowsOfALimit() {
        Random random = new Random(2);
        for (int limit : List.of(0, 1, 2, 7, allRows.size() / 2, allRows.size() + 1)) {
            for (Constraint constraint : List.of(Constraint.ALL, enforcedConstraint(random))) {
                ScanRequest request = new ScanRequest(readable, constraint, List.of(), OptionalLong.of(limit));
                List<List<@Nullable Object>> candidates = Scans.matching(allRows, request);
                List<List<@Nullable Object>> returned = read(request);
                assertThat(returned.size())
                        .as("%s", request)
                        .isGreaterThanOrEqualTo(Math.min(limit, candidates.size()));
                assertIncludes(candidates, returned, request);
            }
        }
    }

    @Test
    void keepsAnOrderThatItOffersAndNeverDropsTheFirstRows() {
        Random random = new Random(3);
        List<List<String>> orders = new ArrayList<>(List.of(table.primaryKey()));
        comparable.forEach(column -> orders.add(List.of(column.name())));
        for (List<String> names : orders) {
            for (boolean descending : List.of(false, true)) {
                List<SortKey> order = names.stream()
                        .map(name -> new SortKey(name, descending, descending))
                        .toList();
                checkOrder(new ScanRequest(readable, Constraint.ALL, order, OptionalLong.of(5)));
                checkOrder(new ScanRequest(readable, enforcedConstraint(random), order, OptionalLong.of(5)));
                if (table.canOrderBy(order)) {
                    checkOrder(new ScanRequest(readable, Constraint.ALL, order, OptionalLong.empty()));
                    checkOrder(new ScanRequest(readable, randomConstraint(random), order, OptionalLong.empty()));
                }
            }
        }
    }

    @Test
    void canBeClosedEarlyAndReadAgain() {
        ScanRequest request = ScanRequest.of(readable);
        for (int round = 0; round < 40; round++) {
            TestContext context = new TestContext();
            for (Split split : table.splits(request, context)) {
                try (SplitReader reader = table.open(split, request, context)) {
                    if (round % 2 == 0) {
                        reader.next();
                    }
                }
            }
        }
        assertSameRows(read(request), allRows, "after early closes");
    }

    private void checkOrder(ScanRequest request) {
        Comparator<List<@Nullable Object>> ordering = Scans.ordering(request);
        List<List<@Nullable Object>> returned = Scans.matching(read(request), request);
        List<Column> keys = request.order().stream()
                .map(key -> Scans.column(table, key.column()))
                .toList();
        long limit = request.limit().orElse(Long.MAX_VALUE);
        List<List<@Nullable Object>> first = (table.canOrderBy(request.order())
                        ? returned.stream()
                        : returned.stream().sorted(ordering))
                .limit(limit)
                .toList();
        List<List<@Nullable Object>> expected = Scans.matching(allRows, request).stream()
                .sorted(ordering)
                .limit(limit)
                .toList();
        assertThat(project(first, keys)).as("%s", request).isEqualTo(project(expected, keys));
    }

    private Constraint randomConstraint(Random random) {
        Constraint constraint = Constraint.ALL;
        for (int remaining = 1 + random.nextInt(2); remaining > 0; remaining--) {
            Column column = comparable.get(random.nextInt(comparable.size()));
            List<@Nullable Object> values = new ArrayList<>();
            project(allRows, List.of(column)).forEach(values::addAll);
            constraint = constraint.and(column.name(), Constraints.around(values, random));
        }
        return constraint;
    }

    private Constraint enforcedConstraint(Random random) {
        for (int attempt = 0; attempt < RANDOM_CONSTRAINTS; attempt++) {
            Constraint constraint = randomConstraint(random);
            if (table.enforces(constraint)) {
                return constraint;
            }
        }
        return Constraint.ALL;
    }

    private List<List<@Nullable Object>> read(ScanRequest request) {
        return Scans.rows(table, request, new TestContext());
    }

    private List<List<@Nullable Object>> project(List<List<@Nullable Object>> rows, List<Column> columns) {
        List<List<@Nullable Object>> projected = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> values = new ArrayList<>();
            columns.forEach(column -> values.add(row.get(readable.indexOf(column))));
            projected.add(values);
        }
        return projected;
    }

    private static void assertSameRows(List<?> actual, List<?> expected, Object description) {
        assertIncludes(actual, expected, "missing rows for " + description);
        assertIncludes(expected, actual, "extra rows for " + description);
    }

    private static void assertIncludes(List<?> whole, List<?> part, Object description) {
        assertThat(List.<Object>copyOf(Multisets.difference(HashMultiset.create(part), HashMultiset.create(whole))))
                .as("%s", description)
                .isEmpty();
    }
}
