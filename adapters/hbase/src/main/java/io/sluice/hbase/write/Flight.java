package io.sluice.hbase.write;

import com.google.common.util.concurrent.Uninterruptibles;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.Binary;
import io.sluice.api.write.WriteKind;
import io.sluice.hbase.client.Sender;
import io.sluice.hbase.scan.CellName;
import io.sluice.hbase.write.RowWrite.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/** Rows with distinct keys that are sent together. One thread fills it, and then another flies it. */
final class Flight {
    /** @param examples a cell of each name that was put, up to a limit */
    record Landing(
            long written,
            long inDoubt,
            Collection<Cell> examples,
            @Nullable RuntimeException failure) {}

    private static final int MAX_PUTS = 4096;
    /** A server applies the conditional writes of a call one by one, and syncs its log for each. Calls share syncs. */
    private static final int MAX_CONDITIONAL_WRITES = 256;

    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_EXAMPLES = 1000;
    /** A tombstone hides the puts of its own millisecond, even those that come after it. */
    private static final Duration TICK = Duration.ofMillis(1);

    private final RowTarget target;
    private final WriteKind kind;
    private final List<Binary> mapFamilies;
    private final Map<Binary, Integer> positions = new HashMap<>();
    private final List<RowWrite> rows = new ArrayList<>();
    /** How many of the given rows each stands for. */
    private final List<Integer> weights = new ArrayList<>();

    private long bytes;

    Flight(RowTarget target, WriteKind kind, List<Binary> mapFamilies) {
        this.target = target;
        this.kind = kind;
        this.mapFamilies = mapFamilies;
    }

    RowTarget target() {
        return target;
    }

    /** Returns false if the row must wait for one that is here already. */
    boolean add(RowWrite row) {
        Integer position = positions.putIfAbsent(row.key(), rows.size());
        if (position == null) {
            rows.add(row);
            weights.add(1);
        } else if (kind == WriteKind.UPSERT) {
            // Both name the same columns, so nothing would be left of the first.
            bytes -= rows.set(position, row).bytes();
            weights.set(position, weights.get(position) + 1);
        } else if (kind == WriteKind.INSERT) {
            throw new SluiceException(
                    ErrorCode.DUPLICATE_KEY,
                    "Two of the rows for %s have the key %s".formatted(target.name(), target.describe(row.key())));
        } else {
            return false;
        }
        bytes += row.bytes();
        return true;
    }

    boolean isFull() {
        return bytes >= MAX_BYTES || rows.size() >= (kind == WriteKind.UPSERT ? MAX_PUTS : MAX_CONDITIONAL_WRITES);
    }

    boolean sharesARowWith(Flight other) {

        return target.remote().name().equals(other.target.remote().name())
                && !Collections.disjoint(positions.keySet(), other.positions.keySet());
    }

    Landing fly(BooleanSupplier stopped) {
        Sender sender = new Sender(target.remote(), stopped);
        List<RowWrite> ready;
        Sender.Report report;
        try {
            ready = kind == WriteKind.DELETE ? rows : withOldEntriesRemoved(located(sender), sender);
            Mutations mutations = new Mutations(target, kind, !mapFamilies.isEmpty());
            var actions = ready.stream().map(mutations::of).toList();
            if (kind != WriteKind.UPSERT || !mapFamilies.isEmpty()) {
                // What was read, a tombstone too, is now older than what is about to be written.
                Uninterruptibles.sleepUninterruptibly(TICK);
            }
            if (stopped.getAsBoolean()) {
                return new Landing(0, 0, List.of(), null);
            }
            report = sender.send(actions);
        } catch (RuntimeException e) {
            return new Landing(0, 0, List.of(), e);
        }
        if (ready.stream().anyMatch(this::leavesATombstone)) {
            Uninterruptibles.sleepUninterruptibly(TICK);
        }
        return land(ready, report);
    }

    private boolean leavesATombstone(RowWrite row) {
        for (Change change : row.changes()) {
            if (change.value() == null) {
                return true;
            }
        }
        return kind == WriteKind.DELETE
                && Objects.requireNonNull(row.seen()).timestamps().isEmpty();
    }

    /** Looks for the rows among those that exist, with any cell, where that decides whether or where they are written. */
    private List<RowWrite> located(Sender sender) {
        if (kind != WriteKind.INSERT && rows.get(0).keys().size() == 1) {
            return rows;
        }
        Iterator<Result> results = sender.get(rows.stream()
                        .flatMap(row -> row.keys().stream())
                        .map(key -> new Get(key).setCheckExistenceOnly(true))
                        .toList())
                .iterator();
        List<RowWrite> located = new ArrayList<>();
        for (RowWrite row : rows) {
            byte[] found = null;
            for (byte[] key : row.keys()) {
                found = Boolean.TRUE.equals(results.next().getExists()) ? key : found;
            }
            if (found != null && kind == WriteKind.INSERT) {
                throw refusal(row);
            }
            located.add(found == null ? row : new RowWrite(List.of(found), row.changes(), row.seen()));
        }
        return located;
    }

    /** Entry by entry, because a tombstone for the family would hide the new entries too. */
    private List<RowWrite> withOldEntriesRemoved(List<RowWrite> located, Sender sender) {
        if (mapFamilies.isEmpty() || kind == WriteKind.INSERT) {
            return located;
        }
        Iterator<Result> results =
                sender.get(located.stream().map(this::entriesOf).toList()).iterator();
        List<RowWrite> complete = new ArrayList<>();
        for (RowWrite row : located) {
            List<Change> changes = new ArrayList<>(row.changes());
            Set<CellName> settled = changes.stream().map(Change::cell).collect(Collectors.toCollection(HashSet::new));
            settled.add(target.requireMarker().cell());
            for (Cell cell : Objects.requireNonNullElse(results.next().listCells(), List.<Cell>of())) {
                if (settled.add(CellName.of(cell))) {
                    changes.add(new Change(CellName.of(cell), null));
                }
            }
            // A put needs a cell, even where there turns out to be nothing to remove.
            if (changes.isEmpty()) {
                changes.add(new Change(target.requireMarker().cell(), Marker.VALUE));
            }
            complete.add(new RowWrite(row.keys(), changes, row.seen()));
        }
        return complete;
    }

    private Get entriesOf(RowWrite row) {
        Get get = new Get(row.keys().get(0)).setFilter(new KeyOnlyFilter());
        mapFamilies.forEach(family -> get.addFamily(family.bytes()));
        return get;
    }

    private Landing land(List<RowWrite> sent, Sender.Report report) {
        long written = 0;
        long inDoubt = 0;
        SluiceException failure = report.failure();
        Map<CellName, Cell> examples = new HashMap<>();
        for (int index = 0; index < sent.size(); index++) {
            RowWrite row = sent.get(index);
            switch (report.outcomes().get(index)) {
                case WRITTEN -> {
                    written += weights.get(index);
                    for (Change change : row.changes()) {
                        if (change.value() != null
                                && examples.size() < MAX_EXAMPLES
                                && !examples.containsKey(change.cell())) {
                            examples.put(
                                    change.cell(),
                                    Mutations.cell(row.keys().get(0), change, HConstants.LATEST_TIMESTAMP));
                        }
                    }
                }
                case UNKNOWN -> inDoubt += weights.get(index);
                case CONDITION_FAILED -> failure = failure == null ? refusal(row) : failure;
                case NOT_WRITTEN -> {}
            }
        }
        if (inDoubt > 0 && failure != null) {
            failure = new SluiceException(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "A write to " + target.name() + " got no answer. " + failure.getMessage(),
                    failure);
        }
        return new Landing(written, inDoubt, examples.values(), failure);
    }

    private SluiceException refusal(RowWrite row) {
        String key = target.describe(row.key());
        return kind == WriteKind.INSERT
                ? new SluiceException(
                        ErrorCode.DUPLICATE_KEY,
                        "%s already has a row with the key %s. UPSERT writes over it.".formatted(target.name(), key))
                : new SluiceException(
                        ErrorCode.WRITE_CONFLICT,
                        "The row %s of %s was changed or deleted after this statement read it"
                                .formatted(key, target.name()));
    }
}
