package io.sluice.calcite;

import io.sluice.api.Column;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.LongRange;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table or view of a model, read by a statement to Calcite. A condition goes along only where every store tests it as
 * Sluice does, or more loosely: a range of text, for one, would depend on the store's collation.
 *
 * @param from the quoted name
 */
record ModelTable(Model model, String from, List<ModelColumn> all) implements Table {
    /** More ranges than this go as the one range that spans them. Calcite turns longer lists into joins. */
    private static final int MAX_RANGES = 100;

    private static final long FIRST_DAY = LocalDate.of(1600, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9000, 1, 1).toEpochDay();

    private record Whole() implements Split {}

    @Override
    public List<Column> columns() {
        return all.stream().map(ModelColumn::column).toList();
    }

    @Override
    public boolean enforces(Constraint constraint) {
        return constraint.columns().entrySet().stream()
                .allMatch(entry -> entry.getValue().isAll()
                        || (named(entry.getKey()).column().type().isInteger()
                                && entry.getValue().longRanges().size() <= MAX_RANGES));
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        return request.constraint().isNone() ? List.of() : List.of(new Whole());
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        List<String> names = request.columns().stream().map(Column::name).toList();
        List<String> conditions = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        new TreeMap<>(request.constraint().columns())
                .forEach((name, values) -> condition(named(name), values, texts).ifPresent(conditions::add));
        String sql = Sql.select(names, from, conditions);
        long limit = request.limit().orElse(Long.MAX_VALUE);
        if (limit <= Integer.MAX_VALUE && request.order().isEmpty() && enforces(request.constraint())) {
            sql += " LIMIT " + limit;
        }
        return new ModelReader(this, sql, texts, names.stream().map(this::named).toList(), context);
    }

    private ModelColumn named(String name) {
        return all.stream()
                .filter(column -> column.column().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Optional<String> condition(ModelColumn column, ValueSet values, List<String> texts) {
        String name = Sql.name(column.column().name());
        DataType type = column.column().type();
        List<String> choices = new ArrayList<>();
        if (values.isAll()) {
            return Optional.empty();
        }
        if (type.isInteger() || type.equals(DataType.DATE)) {
            List<LongRange> ranges = values.longRanges();
            if (ranges.size() > MAX_RANGES) {
                ranges = List.of(new LongRange(
                        ranges.get(0).first(), ranges.get(ranges.size() - 1).last()));
            }
            ranges.forEach(range -> choices.add(type.isInteger() ? integers(name, range, type) : dates(name, range)));
        } else {
            List<Comparable<?>> points = values.points().orElse(null);
            if (column.type() != JDBCType.VARCHAR || points == null || points.size() > MAX_RANGES) {
                return Optional.empty();
            }
            for (Comparable<?> point : points) {
                choices.add(name + " = ?");
                texts.add(((Binary) point).asText());
            }
        }
        if (values.includesNull()) {
            choices.add(name + " IS NULL");
        }
        return Optional.of(choices.isEmpty() ? "FALSE" : "(" + String.join(" OR ", choices) + ")");
    }

    /** The bounds are printed from longs, so no text of the query gets in. Adapters only use bounds that are literals. */
    private static String integers(String name, LongRange range, DataType type) {
        boolean hasFirst = range.first() != Long.MIN_VALUE && type.holds(range.first());
        boolean hasLast = range.last() != Long.MAX_VALUE && type.holds(range.last());
        if ((!type.holds(range.first()) && range.first() > 0) || (!type.holds(range.last()) && range.last() < 0)) {
            return "FALSE";
        }
        if (range.first() == range.last()) {
            return name + " = " + range.first();
        }
        return between(name, hasFirst ? " >= " + range.first() : null, hasLast ? " <= " + range.last() : null);
    }

    /** With open bounds, because Calcite's CSV adapter finds no date by equality. */
    private static String dates(String name, LongRange range) {
        return between(
                name,
                range.first() > FIRST_DAY ? " > " + date(Math.min(range.first(), LAST_DAY) - 1) : null,
                range.last() < LAST_DAY ? " < " + date(Math.max(range.last(), FIRST_DAY) + 1) : null);
    }

    private static String date(long day) {
        return "DATE '" + LocalDate.ofEpochDay(day) + "'";
    }

    private static String between(String name, @Nullable String lower, @Nullable String upper) {
        if (lower != null && upper != null) {
            return name + lower + " AND " + name + upper;
        }
        return name + (lower != null ? lower : upper != null ? upper : " IS NOT NULL");
    }
}
