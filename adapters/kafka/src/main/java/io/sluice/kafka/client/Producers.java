package io.sluice.kafka.client;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.internals.ProducerInterceptors;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.LogContext;
import org.apache.kafka.common.utils.Time;

/**
 * Makes producers that create no topic. Kafka's producer has no setting for that: whenever it refreshes its metadata, a
 * broker makes each topic again that it has lately written to. So it gets its metadata from here, through a constructor
 * that is not public.
 */
final class Producers {
    private static final class ExistingTopics extends ProducerMetadata {
        ExistingTopics(ProducerConfig config) {
            super(
                    config.getLong(ProducerConfig.RETRY_BACKOFF_MS_CONFIG),
                    config.getLong(ProducerConfig.RETRY_BACKOFF_MAX_MS_CONFIG),
                    config.getLong(ProducerConfig.METADATA_MAX_AGE_CONFIG),
                    config.getLong(ProducerConfig.METADATA_MAX_IDLE_CONFIG),
                    new LogContext(),
                    new ClusterResourceListeners(),
                    Time.SYSTEM);
        }

        @Override
        public synchronized MetadataRequest.Builder newMetadataRequestBuilder() {
            return new MetadataRequest.Builder(super.newMetadataRequestBuilder().topics(), false);
        }

        @Override
        public synchronized MetadataRequest.Builder newMetadataRequestBuilderForNewTopics() {
            return new MetadataRequest.Builder(
                    super.newMetadataRequestBuilderForNewTopics().topics(), false);
        }
    }

    private Producers() {}

    @SuppressWarnings("unchecked") // The serializers are those of byte arrays.
    static Producer<byte[], byte[]> create(Map<String, Object> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        all.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        all.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class);
        ProducerConfig config = new ProducerConfig(all);
        ProducerMetadata metadata = new ExistingTopics(config);
        metadata.bootstrap(ClientUtils.parseAndValidateAddresses(config));
        try {
            Constructor<?> constructor = KafkaProducer.class.getDeclaredConstructor(
                    ProducerConfig.class,
                    Serializer.class,
                    Serializer.class,
                    ProducerMetadata.class,
                    KafkaClient.class,
                    ProducerInterceptors.class,
                    ApiVersions.class,
                    Time.class);
            constructor.setAccessible(true);
            return (Producer<byte[], byte[]>)
                    constructor.newInstance(config, null, null, metadata, null, null, new ApiVersions(), Time.SYSTEM);
        } catch (InvocationTargetException e) {
            throw new KafkaException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of Kafka's client lacks a constructor that Sluice needs", e);
        }
    }
}
