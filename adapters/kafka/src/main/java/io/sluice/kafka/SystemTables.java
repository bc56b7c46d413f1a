package io.sluice.kafka;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.sluice.api.Column;
import io.sluice.api.ErrorCode;
import io.sluice.api.ListTable;
import io.sluice.api.SluiceException;
import io.sluice.api.Table;
import io.sluice.api.type.DataType;
import io.sluice.kafka.client.Cluster;
import io.sluice.kafka.client.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.jspecify.annotations.Nullable;

/** {@code system.partitions} and {@code system.consumer_lag}, for the topics that a schema shows. */
final class SystemTables {
    private static final Comparator<TopicPartition> BY_NAME =
            comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);
    private static final String LISTING_PARTITIONS = "list the partitions";
    private static final String LISTING_GROUPS = "list the offsets of the consumer groups";

    private static final List<Column> PARTITIONS = List.of(
            Column.of("topic", DataType.VARCHAR),
            Column.of("partition", DataType.INTEGER),
            Column.of("leader", DataType.INTEGER),
            Column.of("replicas", DataType.INTEGER),
            Column.of("in_sync_replicas", DataType.INTEGER),
            Column.of("start_offset", DataType.BIGINT),
            Column.of("stable_offset", DataType.BIGINT),
            Column.of("end_offset", DataType.BIGINT),
            Column.of("held_back", DataType.BIGINT));

    private static final List<Column> CONSUMER_LAG = List.of(
            Column.of("group_id", DataType.VARCHAR),
            Column.of("state", DataType.VARCHAR),
            Column.of("topic", DataType.VARCHAR),
            Column.of("partition", DataType.INTEGER),
            Column.of("committed_offset", DataType.BIGINT),
            Column.of("end_offset", DataType.BIGINT),
            Column.of("lag", DataType.BIGINT));

    private record Commit(GroupListing group, TopicPartition partition, long offset) {}

    private final Cluster cluster;
    private final Supplier<Set<String>> shownTopics;

    private SystemTables(Cluster cluster, Supplier<Set<String>> shownTopics) {
        this.cluster = cluster;
        this.shownTopics = shownTopics;
    }

    static Map<String, Table> of(Cluster cluster, Supplier<Set<String>> shownTopics) {
        SystemTables tables = new SystemTables(cluster, shownTopics);
        return Map.of(
                "partitions", new ListTable(PARTITIONS, tables::partitions),
                "consumer_lag", new ListTable(CONSUMER_LAG, tables::consumerLag));
    }

    private List<List<@Nullable Object>> partitions() {
        SortedMap<TopicPartition, TopicPartitionInfo> partitions = describe(shownTopics.get());
        Iterator<Snapshot.Bounds> allBounds =
                cluster.bounds(withLeaders(partitions), LISTING_PARTITIONS).iterator();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        partitions.forEach((partition, info) -> {
            Snapshot.Bounds bounds = Cluster.hasLeader(info) ? allBounds.next() : null;
            rows.add(Arrays.<@Nullable Object>asList(
                    partition.topic(),
                    (long) partition.partition(),
                    bounds == null ? null : (long) info.leader().id(),
                    (long) info.replicas().size(),
                    (long) info.isr().size(),
                    bounds == null ? null : bounds.start(),
                    bounds == null ? null : bounds.stable(),
                    bounds == null ? null : bounds.end(),
                    bounds == null ? null : bounds.heldBack()));
        });
        return rows;
    }

    private List<List<@Nullable Object>> consumerLag() {
        List<Commit> commits = commits(shownTopics.get());
        Set<String> topics = new HashSet<>();
        commits.forEach(commit -> topics.add(commit.partition.topic()));
        Map<TopicPartition, Long> ends = cluster.ends(withLeaders(describe(topics)), LISTING_PARTITIONS);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Commit commit : commits) {
            Long end = ends.get(commit.partition);
            rows.add(Arrays.<@Nullable Object>asList(
                    commit.group.groupId(),
                    commit.group.groupState().map(Object::toString).orElse(null),
                    commit.partition.topic(),
                    (long) commit.partition.partition(),
                    commit.offset,
                    end,
                    end == null ? null : end - commit.offset));
        }
        return rows;
    }

    private List<Commit> commits(Set<String> topics) {
        List<GroupListing> groups = cluster.await(cluster.admin().listGroups().all(), LISTING_GROUPS).stream()
                .filter(group -> !group.type().equals(Optional.of(GroupType.SHARE)))
                .sorted(comparing(GroupListing::groupId))
                .toList();
        if (groups.isEmpty()) {
            return List.of();
        }
        ListConsumerGroupOffsetsResult offsets = cluster.admin()
                .listConsumerGroupOffsets(groups.stream()
                        .collect(toMap(
                                GroupListing::groupId,
                                group -> new ListConsumerGroupOffsetsSpec(),
                                (first, second) -> first)));
        List<Commit> commits = new ArrayList<>();
        for (GroupListing group : groups) {
            Map<TopicPartition, OffsetAndMetadata> committed = cluster.await(
                    offsets.partitionsToOffsetAndMetadata(group.groupId()),
                    "read the offsets of group '" + group.groupId() + "'");
            committed.entrySet().stream()
                    .filter(entry -> entry.getValue() != null
                            && topics.contains(entry.getKey().topic()))
                    .sorted(Map.Entry.comparingByKey(BY_NAME))
                    .forEach(entry -> commits.add(
                            new Commit(group, entry.getKey(), entry.getValue().offset())));
        }
        return commits;
    }

    private SortedMap<TopicPartition, TopicPartitionInfo> describe(Collection<String> topics) {
        SortedMap<TopicPartition, TopicPartitionInfo> partitions = new TreeMap<>(BY_NAME);
        cluster.admin()
                .describeTopics(topics)
                .topicNameValues()
                .forEach((topic, call) -> unlessDeleted(call)
                        .ifPresent(description -> description
                                .partitions()
                                .forEach(info -> partitions.put(new TopicPartition(topic, info.partition()), info))));
        return partitions;
    }

    private <T> Optional<T> unlessDeleted(Future<T> call) {
        try {
            return Optional.of(cluster.await(call, LISTING_PARTITIONS));
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.UNKNOWN_TABLE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static List<TopicPartition> withLeaders(SortedMap<TopicPartition, TopicPartitionInfo> partitions) {
        return partitions.entrySet().stream()
                .filter(entry -> Cluster.hasLeader(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }
}
