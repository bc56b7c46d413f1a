package io.sluice.kafka.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** Makes Kafka clients. */
final class Clients {
    private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";
    private static final boolean OPERATOR_LISTS_URLS = System.getProperty(ALLOWED_URLS) != null;
    private static final Set<String> CONFIGURED_URLS = new TreeSet<>();

    private final ClientSettings settings;

    Clients(ClientSettings settings) {
        this.settings = settings;
        String tokenUrl = settings.properties().get(SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL);
        if (tokenUrl != null) {
            allow(tokenUrl.strip());
        }
    }

    Admin admin() {
        return create(() -> Admin.create(settings.forAdmin()));
    }

    /** Its keys and values are views of the fetched bytes, not copies. */
    Consumer<ByteBuffer, ByteBuffer> consumer(ReadMode mode) {
        return create(() -> new KafkaConsumer<>(
                settings.forConsumer(mode), new ByteBufferDeserializer(), new ByteBufferDeserializer()));
    }

    Producer<byte[], byte[]> producer(String transactionalId, Duration transactionTimeout) {
        return create(() -> Producers.create(settings.forProducer(transactionalId, transactionTimeout)));
    }

    private <T> T create(Supplier<T> constructor) {
        try {
            return constructor.get();
        } catch (RuntimeException e) {
            throw new Failures(settings).ofSetUp(e);
        }
    }

    /**
     * The Kafka client refuses a token endpoint that a system property does not list, for programs whose users can set
     * client properties. Only Sluice's operator can, so a configured one is listed, unless the operator keeps the list.
     */
    private static synchronized void allow(String tokenUrl) {
        if (!OPERATOR_LISTS_URLS && CONFIGURED_URLS.add(tokenUrl)) {
            System.setProperty(ALLOWED_URLS, String.join(",", CONFIGURED_URLS));
        }
    }
}
