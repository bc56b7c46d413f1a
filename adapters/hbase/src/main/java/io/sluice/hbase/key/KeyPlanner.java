package io.sluice.hbase.key;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.hbase.codec.ByteRanges;
import io.sluice.hbase.codec.Cover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/**
 * Walks a key's parts from the left. While a part is held to listed values, each combination so far, a "head", grows by
 * them. A range ends a head, as does a part that is free. A head that takes in every part is a key to get.
 */
public final class KeyPlanner {
    /** A lookup join gives each part's values on their own, and most of their combinations are not rows. */
    private static final int MAX_COMBINATIONS = 20_000;

    /** Past this, trying every bucket for every value costs more than a scan. */
    private static final int MAX_KEYS_AND_RANGES = 1_000_000;

    private static final int MAX_SKIP_RANGES = 1024;

    private final KeyLayout layout;
    private final Constraint constraint;
    private final int firstPart;
    private final List<Binary> keys = new ArrayList<>();
    private final RangeSet<Binary> ranges = TreeRangeSet.create();
    private int firstPartNotListed = Integer.MAX_VALUE;
    private int added;
    private boolean couldBeAnywhere;

    private KeyPlanner(KeyLayout layout, Constraint constraint, int firstPart) {
        this.layout = layout;
        this.constraint = constraint;
        this.firstPart = firstPart;
        walk();
    }

    public static KeyPlan plan(KeyLayout layout, Constraint constraint) {
        if (constraint.isNone()) {
            return new KeyPlan(List.of(), ImmutableRangeSet.of(), null);
        }
        KeyPlanner planner = new KeyPlanner(layout, constraint, 0);
        if (planner.couldBeAnywhere) {
            return new KeyPlan(List.of(), ImmutableRangeSet.of(ByteRanges.ALL), null);
        }
        List<Binary> keys = planner.keys.stream()
                .filter(key -> key.bytes().length > 0 && key.bytes().length <= HConstants.MAX_ROW_LENGTH)
                .filter(key -> !planner.ranges.contains(key))
                .sorted()
                .distinct()
                .toList();
        return new KeyPlan(keys, ImmutableRangeSet.copyOf(planner.ranges), planner.skip());
    }

    private void walk() {
        List<byte[][]> heads = List.<byte[][]>of(new byte[0][]);
        for (int index = firstPart; index < layout.parts().size() && !heads.isEmpty(); index++) {
            KeyPart part = layout.parts().get(index);
            Cover cover = cover(part, heads.size());
            List<Range<Binary>> tails = cover == null
                    ? List.of(ByteRanges.ALL)
                    : cover.ranges().asRanges().stream()
                            .flatMap(range -> part.keyRanges(range).stream())
                            .toList();
            if (!tails.isEmpty()) {
                firstPartNotListed = Math.min(firstPartNotListed, index);
                heads.forEach(head -> addRanges(head, tails));
            }
            heads = cover == null
                    ? List.of()
                    : extend(
                            heads, cover.points().stream().filter(part::canHold).toList());
        }
        for (byte[][] head : heads) {
            byte[] stored = layout.storedToTheEnd(firstPart, head);
            prefixes(head, 1).forEach(prefix -> keys.add(new Binary(ByteRanges.join(prefix, stored))));
        }
    }

    private @Nullable Cover cover(KeyPart part, int heads) {
        ValueSet values = constraint.valuesOf(part.name());
        Cover cover = values.isAll() ? null : part.codec().coverWithNull(values);
        if (cover == null) {
            return null;
        }
        long allowed = Math.max(MAX_COMBINATIONS, 4L * Math.max(heads, cover.size()));
        return (long) heads * cover.size() > allowed ? cover.hull() : cover;
    }

    private static List<byte[][]> extend(List<byte[][]> heads, List<byte[]> fields) {
        List<byte[][]> longer = new ArrayList<>(heads.size() * fields.size());
        for (byte[][] head : heads) {
            for (byte[] field : fields) {
                byte[][] extended = Arrays.copyOf(head, head.length + 1);
                extended[head.length] = field;
                longer.add(extended);
            }
        }
        return longer;
    }

    private void addRanges(byte[][] head, List<Range<Binary>> tails) {
        byte[] stored = layout.stored(firstPart, head);
        for (byte[] prefix : prefixes(head, tails.size())) {
            for (Range<Binary> tail : tails) {
                Range<Binary> range = ByteRanges.under(ByteRanges.join(prefix, stored), tail);
                ranges.add(layout.canEndEarly() && !range.isEmpty() ? withoutLastSeparators(range) : range);
            }
        }
    }

    private static Range<Binary> withoutLastSeparators(Range<Binary> range) {
        byte[] start = ByteRanges.start(range);
        int length = start.length;
        while (length > 0 && start[length - 1] == 0) {
            length--;
        }
        return ByteRanges.between(Arrays.copyOf(start, length), ByteRanges.stop(range));
    }

    private List<byte[]> prefixes(byte[][] head, int usesOfEach) {
        if (firstPart > 0) {
            return List.of(ByteRanges.NO_BYTES);
        }
        List<byte[]> prefixes = couldBeAnywhere ? null : layout.prefixes(head);
        if (prefixes == null || added + (long) prefixes.size() * usesOfEach > MAX_KEYS_AND_RANGES) {
            couldBeAnywhere = true;
            return List.of();
        }
        added += prefixes.size() * usesOfEach;
        return prefixes;
    }

    private KeyPlan.@Nullable Skip skip() {
        if (ranges.isEmpty() || ranges.asRanges().size() > MAX_SKIP_RANGES) {
            return null;
        }
        for (int index = firstPartNotListed + 1; index < layout.parts().size(); index++) {
            KeyPlanner tail = new KeyPlanner(layout, constraint, index);
            tail.keys.forEach(key -> tail.ranges.add(ByteRanges.only(key.bytes())));
            if (!tail.ranges.encloses(ByteRanges.ALL) && tail.ranges.asRanges().size() <= MAX_SKIP_RANGES) {
                return new KeyPlan.Skip(index, ImmutableRangeSet.copyOf(tail.ranges));
            }
        }
        return null;
    }
}
