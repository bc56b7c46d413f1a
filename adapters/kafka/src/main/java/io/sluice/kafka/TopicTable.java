package io.sluice.kafka;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.sluice.api.Blueprint;
import io.sluice.api.Column;
import io.sluice.api.Declaration;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.scan.Constraint;
import io.sluice.api.scan.QueryContext;
import io.sluice.api.scan.ScanRequest;
import io.sluice.api.scan.Split;
import io.sluice.api.scan.SplitReader;
import io.sluice.formats.Twins;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.Lineage;
import io.sluice.kafka.client.Snapshot;
import io.sluice.kafka.client.TopicId;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A topic with fixed columns: every record of its log, or only the newest live record of each key. */
final class TopicTable implements Table {
    private static final int MAX_WARNED_PARTITIONS = 10;

    private record SnapshotKey(Cluster cluster, String topic) {}

    private record PartitionKey(Cluster cluster, String topic, int partition) {}

    final Topic topic;
    final TopicId topicId;
    final Layout layout;

    private final boolean onlyLatest;
    private final Supplier<TopicTable> latest;

    TopicTable(Topic topic, TopicId topicId, Layout layout, boolean onlyLatest) {
        this.topic = topic;
        this.topicId = topicId;
        this.layout = layout;
        this.onlyLatest = onlyLatest;
        this.latest = Suppliers.memoize(() -> new TopicTable(topic, topicId, layout, true));
    }

    TopicTable latest() {
        return onlyLatest ? this : latest.get();
    }

    @Override
    public List<Column> columns() {
        return layout.columns;
    }

    @Override
    public boolean isRaw(Column column) {
        Metadata part = layout.metadataOf(column.name());
        return part == null
                ? !column.isVisible()
                : part.isRaw() || column.name().equals(part.alias);
    }

    /** Also of the newest records: their keys differ as bytes, but two of them can be decoded to one value. */
    @Override
    public List<String> uniqueKey() {
        return List.of(Metadata.PARTITION.columnName(), Metadata.OFFSET.columnName());
    }

    @Override
    public Map<String, Object> declaration() {
        return Pinning.of(topic, layout);
    }

    /** None for the newest records: to find them is to read the whole log. */
    @Override
    public Optional<Blueprint> blueprint() {
        Map<String, Object> entry = Declaration.of(topic.configuration);
        entry.put("topic", topic.name);
        return onlyLatest ? Optional.empty() : Optional.of(new Blueprint(entry, Lessons.of(layout)));
    }

    @Override
    public Table taught(Serializable lessons) {
        return new TopicTable(topic, topicId, topic.formats.layoutOf((Lessons) lessons), onlyLatest);
    }

    @Override
    public OptionalLong estimateRows(Constraint constraint) {
        Snapshot snapshot = topic.lastSnapshot();
        return snapshot == null
                ? OptionalLong.empty()
                : OptionalLong.of(
                        withPositions(Selection.of(snapshot, false), constraint).span());
    }

    @Override
    public boolean enforces(Constraint constraint) {
        return constraint.columns().entrySet().stream().allMatch(entry -> {
            Metadata part = layout.metadataOf(entry.getKey());
            return entry.getValue().isAll()
                    || part == Metadata.PARTITION
                    || part == Metadata.OFFSET
                    || part == Metadata.TIMESTAMP;
        });
    }

    @Override
    public List<Split> splits(ScanRequest request, QueryContext context) {
        Constraint constraint = request.constraint();
        long limit = request.limit().orElse(Long.MAX_VALUE);
        if (constraint.isNone() || limit == 0) {
            return List.of();
        }
        warnOfNames(request.columns(), context);
        Scan scan = new Scan(topic, context);
        Snapshot snapshot = awaitLeaders(pin(context), constraint, context);
        Selection log = withKeys(Selection.of(snapshot, context.readsUncommitted()), constraint);
        if (onlyLatest) {
            return new LatestRecords(scan, layout, constraint).splits(log);
        }
        TimeFilter times = timesOf(constraint);
        Selection wanted = withPositions(log, constraint).withTimes(times.ranges(), topic.cluster);

        Metadata leading = leadingOrder(request, true);
        if ((leading == Metadata.OFFSET || leading == Metadata.TIMESTAMP)
                && limit <= Tails.MAX_ROWS
                && enforces(constraint)) {
            wanted = new Tails(scan, times, leading == Metadata.TIMESTAMP, (int) limit).narrow(wanted);
        }
        return List.copyOf(
                rowsOfASplit(request) <= Tails.MAX_ROWS
                        ? wanted.wholePartitions()
                        : wanted.splitsFor(context.parallelism()));
    }

    @Override
    public boolean isLog() {
        return !onlyLatest;
    }

    @Override
    public boolean isPosition(Column column) {
        Metadata part = layout.metadataOf(column.name());
        return part == Metadata.OFFSET || part == Metadata.TIMESTAMP;
    }

    @Override
    public boolean isPartition(Column column) {
        return layout.metadataOf(column.name()) == Metadata.PARTITION;
    }

    @Override
    public Split follow(ScanRequest request, Set<Constraint> starts, QueryContext context) {
        warnOfNames(request.columns(), context);
        // A partition that the key's function rules out today may be the right one once partitions are added.
        Constraint partitions = Constraint.ALL.and(
                Metadata.PARTITION.columnName(), layout.valuesOf(Metadata.PARTITION, request.constraint()));
        return FollowedLog.of(
                new Scan(topic, context),
                awaitLeaders(pin(context), partitions, context),
                layout,
                request.constraint(),
                starts);
    }

    @Override
    public SplitReader open(Split split, ScanRequest request, QueryContext context) {
        if (split instanceof FollowedLog log) {
            return new StreamReader(this, log, request, context);
        }
        if (split instanceof StateReader.StateSplit kept) {
            return new StateReader(this, kept, request, context, timesOf(request.constraint()), rowsOfASplit(request));
        }
        KafkaSplit part = (KafkaSplit) split;
        Lineage lineage = context.usesCache() && !onlyLatest ? pin(context).lineage(part.partition()) : null;
        if (lineage != null && !lineage.isCompacted() && CachedReader.canRead(layout, request)) {
            return new CachedReader(this, part, lineage, request, context, rowsOfASplit(request));
        }

        return new TopicReader(
                new Scan(topic, context),
                part,
                new BatchDecoder(this, request.columns(), context),
                new Sieve(this, request, context),
                timesOf(request.constraint()),
                rowsOfASplit(request));
    }

    /** Whether the topic's columns are still those of this table. */
    boolean isCurrent() {
        TopicTable now = topic.lastTable();
        return now != null && now.layout.version == layout.version;
    }

    /** Warns of each column that is read whose name could mean another, since one record can bring that about. */
    void warnOfNames(List<Column> read, QueryContext context) {
        TableConfiguration declared = topic.configuration;
        boolean declaresKey = declared.key() != null && declared.key().type() != null;
        List<Column> inferred = read.stream()
                .filter(column -> layout.metadataOf(column.name()) == Metadata.KEY
                        ? !declaresKey
                        : declared.columns().isEmpty())
                .toList();
        String subject = "Topic '" + topic.name + "'";
        Twins.warn(subject, inferred, columns(), context);
        layout.takenAliases().forEach((field, part) -> {
            if (inferred.stream().anyMatch(column -> column.name().equalsIgnoreCase(field))) {
                context.warnOnce(
                        "%s has the field \"%s\", which takes the place of %s as EFAK's name for %s. Write %s for that, or declare the table's columns"
                                .formatted(subject, field, part.alias, part.columnName(), part.columnName()));
            }
        });
    }

    /** A split's first rows are enough if any rows will do, or if those with the lowest offsets are wanted. */
    private long rowsOfASplit(ScanRequest request) {
        return (request.order().isEmpty() || leadingOrder(request, false) == Metadata.OFFSET)
                        && enforces(request.constraint())
                ? request.limit().orElse(Long.MAX_VALUE)
                : Long.MAX_VALUE;
    }

    private @Nullable Metadata leadingOrder(ScanRequest request, boolean descending) {
        return !request.order().isEmpty() && request.order().get(0).descending() == descending
                ? layout.metadataOf(request.order().get(0).column())
                : null;
    }

    private TimeFilter timesOf(Constraint constraint) {
        return new TimeFilter(layout.valuesOf(Metadata.TIMESTAMP, constraint).longRanges());
    }

    private Selection withPositions(Selection selection, Constraint constraint) {
        return selection.withPositions(
                layout.valuesOf(Metadata.PARTITION, constraint), layout.valuesOf(Metadata.OFFSET, constraint));
    }

    private Selection withKeys(Selection selection, Constraint constraint) {
        String partitioner = topic.configuration.partitioner();
        // A truncate event removes the keys of every partition.
        return partitioner == null || (onlyLatest && topic.configuration.isDebezium())
                ? selection
                : Selection.keysOf(layout, constraint)
                        .map(keys -> selection.withKeys(keys, Partitioner.named(partitioner)))
                        .orElse(selection);
    }

    private Snapshot pin(QueryContext context) {
        Snapshot snapshot = context.pin(
                new SnapshotKey(topic.cluster, topic.name),
                Snapshot.class,
                () -> context.usesCache()
                        ? topic.cluster.checkedSnapshot(topic.name)
                        : topic.cluster.snapshot(topic.name));
        if (!snapshot.topic().equals(topicId)
                && !topic.renew(snapshot.topic()).columns().equals(columns())) {
            throw new SluiceException(
                    ErrorCode.DATA_LOST,
                    "Topic '" + topic.name + "' was deleted and made again with other columns. Run the query again");
        }
        return snapshot;
    }

    /** Adds the bounds of the partitions that had no leader, as far as the scan needs them. One may be elected soon. */
    private Snapshot awaitLeaders(Snapshot snapshot, Constraint constraint, QueryContext context) {
        Selection needed = withKeys(Selection.ofLeaderless(snapshot), constraint);
        // The newest record of a key can be in any partition.
        for (int partition : (onlyLatest ? needed : withPositions(needed, constraint))
                .partitions()
                .keySet()) {
            Snapshot.Bounds bounds = context.pin(
                    new PartitionKey(topic.cluster, topic.name, partition),
                    Snapshot.Bounds.class,
                    () -> topic.cluster.awaitLeader(topicId, partition));
            snapshot = snapshot.with(partition, bounds);
        }
        if (!context.readsUncommitted()) {
            warnOfOpenTransactions(snapshot, context);
        }
        return snapshot;
    }

    private void warnOfOpenTransactions(Snapshot snapshot, QueryContext context) {
        String places = IntStream.range(0, snapshot.partitions().size())
                .filter(partition -> snapshot.partitions().get(partition).heldBack() > 0)
                .limit(MAX_WARNED_PARTITIONS)
                .mapToObj(partition -> "partition " + partition + " from offset "
                        + snapshot.partitions().get(partition).stable())
                .collect(joining(", "));
        if (!places.isEmpty()) {
            context.warnOnce(
                    "An open transaction holds back records of topic '%s' (%s). See system.partitions, or SET isolation = 'read_uncommitted' to read past it"
                            .formatted(topic.name, places));
        }
    }
}
