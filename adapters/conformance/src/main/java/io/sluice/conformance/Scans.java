package io.sluice.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.Vector;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.SortKey;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.DataType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads tables as the engine does, but split after split and without filtering again. */
public final class Scans {
    private Scans() {}

    public static Column column(Table table, String name) {
        return table.columns().stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No column " + name + " in " + table.columns()));
    }

    public static ScanRequest request(Table table, Constraint constraint, String... columns) {
        return ScanRequest.of(
                Stream.of(columns).map(name -> column(table, name)).toList(), constraint);
    }

    /** These columns of every row. Throws the failure of the first bad row. */
    public static List<List<@Nullable Object>> rows(Table table, String... columns) {
        return rows(table, request(table, Constraint.ALL, columns), new TestContext());
    }

    /** What the readers return, which may be more than the request needs. Throws the failure of the first bad row. */
    public static List<List<@Nullable Object>> rows(Table table, ScanRequest request, QueryContext context) {
        Batch all = read(table, request, context);
        if (!all.badRows().isEmpty()) {
            throw all.badRows().get(0).failure().get();
        }
        return rows(all);
    }

    public static List<List<@Nullable Object>> rows(Batch batch) {
        return IntStream.range(0, batch.size())
                .<List<@Nullable Object>>mapToObj(batch::row)
                .toList();
    }

    /** What the readers return, as one batch with its bad rows. Each split goes through Java serialisation first. */
    public static Batch read(Table table, ScanRequest request, QueryContext context) {
        List<DataType> types = request.columns().stream().map(Column::type).toList();
        List<Batch> batches = new ArrayList<>();
        for (Split split : table.splits(request, context)) {
            try (SplitReader reader = table.open(serialisedCopy(split), request, context)) {
                for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
                    if (batch.size() > 0) {
                        assertThat(batch.columns().stream().map(Vector::type)).containsExactlyElementsOf(types);
                        batches.add(batch);
                    }
                }
            }
        }
        return Batch.concatenate(types, batches);
    }

    /** The rows that meet the request's constraint, all of whose columns the request must read. */
    public static List<List<@Nullable Object>> matching(List<List<@Nullable Object>> rows, ScanRequest request) {
        List<String> names = names(request);
        return rows.stream()
                .filter(row -> request.constraint().columns().entrySet().stream()
                        .allMatch(entry -> entry.getValue().contains(row.get(names.indexOf(entry.getKey())))))
                .toList();
    }

    /** Compares rows in the request's order, all of whose columns the request must read. */
    public static Comparator<List<@Nullable Object>> ordering(ScanRequest request) {
        List<String> names = names(request);
        return (left, right) -> {
            for (SortKey key : request.order()) {
                int index = names.indexOf(key.column());
                int comparison = compare(left.get(index), right.get(index), key);
                if (comparison != 0) {
                    return comparison;
                }
            }
            return 0;
        };
    }

    @SuppressWarnings("unchecked") // Both values come from one column, so they are of one class.
    private static int compare(@Nullable Object left, @Nullable Object right, SortKey key) {
        if (left == null || right == null) {
            return Boolean.compare(left == null, right == null) * (key.nullsFirst() ? -1 : 1);
        }
        return Integer.signum(((Comparable<Object>) ValueSet.bound(left)).compareTo(ValueSet.bound(right)))
                * (key.descending() ? -1 : 1);
    }

    private static List<String> names(ScanRequest request) {
        return request.columns().stream().map(Column::name).toList();
    }

    private static Split serialisedCopy(Split split) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(split);
            output.flush();
            return (Split) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new AssertionError("A split must survive Java serialisation: " + split, e);
        }
    }
}
