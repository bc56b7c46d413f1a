package io.sluice.kafka.client;

import java.io.Serializable;
import org.apache.kafka.common.TopicPartition;

/** One life of a topic: a topic that is deleted and made again keeps its name and gets another id. */
public record TopicId(String name, String id) implements Serializable {
    public TopicPartition partition(int partition) {
        return new TopicPartition(name, partition);
    }
}
