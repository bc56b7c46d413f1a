package io.sluice.kafka;

import io.sluice.api.SluiceException;
import io.sluice.formats.Format;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.Snapshot;
import io.sluice.kafka.client.TopicId;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one table's topic, which grows as records are seen. It gives out a new {@link TopicTable} whenever
 * the columns change, so a running query keeps the columns that it started with.
 */
final class Topic {
    private static final Duration ID_CHECK_INTERVAL = Duration.ofMillis(250);
    private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(5);

    /** Bulk fetches of larger records, once decompressed, could fill the heap. */
    private static final int LARGE_RECORD_BYTES = 64 << 10;

    private record Failure(SluiceException error, long nanos) {}

    final Cluster cluster;
    final String name;
    final TableConfiguration configuration;
    final StateKeeper states = new StateKeeper();

    final TopicFormats formats;

    /** Held while the brokers are asked. This object's monitor is held only to change the table. */
    private final ReentrantLock sampling = new ReentrantLock();

    private volatile @Nullable TopicTable table;
    private volatile @Nullable TopicTarget target;
    private volatile @Nullable Snapshot sampled;
    private volatile Samples examples = new Samples();
    private volatile boolean hasLargeRecords;
    private long sampledNanos;
    private @Nullable Failure failure;
    private boolean hasSeenKeys;

    Topic(Cluster cluster, String name, TableConfiguration configuration, TopicFormats formats) {
        this.cluster = cluster;
        this.name = name;
        this.configuration = configuration;
        this.formats = formats;
    }

    TopicTable table() {
        TopicTable known = table;
        if (known != null && sampling.isLocked()) {
            return known;
        }
        return look(false);
    }

    /** Samples now, and more widely, for a column that a query has named. */
    TopicTable search() {
        return look(true);
    }

    /** The table of a topic that turned out to have another id. */
    TopicTable renew(TopicId id) {
        TopicTable known = table;
        return known != null && known.topicId.equals(id) ? known : look(false);
    }

    /** The same instance while the table is. The first records of a topic follow the schemas that a registry has for it. */
    TopicTarget targetOf(TopicTable current) {
        if (!formats.usesRegistry) {
            return keptTarget(current);
        }
        Layout layout = formats.withRegistered(name, current.layout, examples);
        boolean isSame = layout.columns.equals(current.layout.columns)
                && layout.key.getClass() == current.layout.key.getClass()
                && layout.value.getClass() == current.layout.value.getClass();
        return keptTarget(isSame ? current : replace(current, layout));
    }

    private synchronized TopicTable replace(TopicTable current, Layout layout) {
        TopicTable next = new TopicTable(this, current.topicId, layout, configuration.isLatest());
        if (current.equals(table)) {
            table = next;
        }
        return next;
    }

    private synchronized TopicTarget keptTarget(TopicTable current) {
        TopicTarget known = target;
        if (known == null || !known.table.equals(current)) {
            known = new TopicTarget(current);
            target = known;
        }
        return known;
    }

    @Nullable TopicTable lastTable() {
        return table;
    }

    @Nullable Snapshot lastSnapshot() {
        return sampled;
    }

    /** If so, a record can be bad only until the registry has its schema. */
    boolean usesRegistry() {
        return formats.usesRegistry;
    }

    /** Some of the topic's records, whose manner new ones follow. */
    Samples examples() {
        return examples;
    }

    boolean hasLargeRecords() {
        return hasLargeRecords;
    }

    /** Makes room in the columns for records of the topic with this id. */
    synchronized void learn(TopicId id, Samples samples) {
        TopicTable known = table;
        if (known == null || !known.topicId.equals(id) || samples.isEmpty()) {
            return;
        }
        Format key = known.layout.key;
        if (hasSeenKeys) {
            key = formats.widenKey(key, samples.keys());
        } else if (!samples.keys().isEmpty()) {
            key = formats.key(samples.keys());
        }
        Layout layout = new Layout(key, formats.widenValue(known.layout.value, samples.values()));
        note(samples);
        if (!layout.columns.equals(known.layout.columns) || TopicFormats.isReplaced(known.layout, layout)) {
            table = new TopicTable(this, id, layout, configuration.isLatest());
        }
    }

    private TopicTable look(boolean widely) {
        long asked = System.nanoTime();
        sampling.lock();
        try {
            // Sessions that queued behind a cluster that is down share one timeout.
            if (failure != null && failure.nanos - asked > 0) {
                throw failure.error;
            }
            try {
                return sample(widely);
            } catch (SluiceException e) {
                failure = Thread.currentThread().isInterrupted() ? null : new Failure(e, System.nanoTime());
                throw e;
            }
        } finally {
            sampling.unlock();
        }
    }

    private TopicTable sample(boolean widely) {
        TopicTable known = table;
        Snapshot before = sampled;
        if (known != null
                && before != null
                && !widely
                && System.nanoTime() - sampledNanos < SAMPLE_INTERVAL.toNanos()
                && !hasNoRecords(before)
                && cluster.identify(name, ID_CHECK_INTERVAL).equals(known.topicId)) {
            return known;
        }
        Snapshot now = cluster.snapshot(name);
        if (known == null || before == null || !known.topicId.equals(now.topic())) {
            known = start(now);
        } else if (!now.equals(before)
                && (hasNoRecords(before) || known.layout.value.columns().isEmpty())) {
            // Whether a topic has fields is judged by all of it, never by its last few records.
            learn(now.topic(), ends(now));
        } else {
            learn(now.topic(), Samples.ofGrowth(cluster, before, now));
        }
        if (widely) {
            learn(now.topic(), Samples.ofMiddle(cluster, now));
        }
        sampled = now;
        sampledNanos = System.nanoTime();
        TopicTable latest = table;
        return latest == null ? known : latest;
    }

    private static boolean hasNoRecords(Snapshot snapshot) {
        return snapshot.partitions().stream()
                .allMatch(bounds -> bounds.readable(false).isEmpty());
    }

    private TopicTable start(Snapshot snapshot) {
        Samples samples = ends(snapshot);
        Layout layout = new Layout(formats.key(samples.keys()), formats.value(samples.values()));
        TopicTable first = new TopicTable(this, snapshot.topic(), layout, configuration.isLatest());
        synchronized (this) {
            hasSeenKeys = false;
            hasLargeRecords = false;
            examples = new Samples();
            note(samples);
            table = first;
        }
        return first;
    }

    /** If an open transaction holds every record, its records give the columns for a query that reads past it. */
    Samples ends(Snapshot snapshot) {
        Samples committed = Samples.ofEnds(cluster, snapshot, false);
        return committed.isEmpty() && snapshot.partitions().stream().anyMatch(bounds -> bounds.heldBack() > 0)
                ? Samples.ofEnds(cluster, snapshot, true)
                : committed;
    }

    private void note(Samples samples) {
        examples = samples.examples(examples);
        hasSeenKeys |= !samples.keys().isEmpty();
        if (samples.values().stream().mapToInt(value -> value.length).average().orElse(0) > LARGE_RECORD_BYTES) {
            hasLargeRecords = true;
        }
    }
}
