package io.sluice.kafka.client;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** Makes Kafka clients, which find login modules and callback handlers in the plugins folder too. */
final class Clients implements AutoCloseable {
    private final ClientSettings settings;
    private final URLClassLoader loader;

    Clients(ClientSettings settings) {
        this.settings = settings;
        Path plugins = settings.plugins();
        this.loader =
                new URLClassLoader(plugins == null ? new URL[0] : jarsIn(plugins), Clients.class.getClassLoader());
    }

    Admin admin() {
        return create(() -> Admin.create(settings.forAdmin()));
    }

    /** Its keys and values are views of the fetched bytes, not copies. */
    Consumer<ByteBuffer, ByteBuffer> consumer(ReadMode mode) {
        return create(() -> new KafkaConsumer<>(
                settings.forConsumer(mode), new ByteBufferDeserializer(), new ByteBufferDeserializer()));
    }

    private <T> T create(Supplier<T> constructor) {
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return constructor.get();
        } catch (RuntimeException e) {
            throw new Failures(settings).ofSetUp(e);
        } finally {
            thread.setContextClassLoader(previous);
        }
    }

    private static URL[] jarsIn(Path folder) {
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
            for (Path file : files) {
                jars.add(file.toUri().toURL());
            }
        } catch (IOException e) {
            throw new SluiceException(ErrorCode.INVALID_CONFIGURATION, "Cannot read the plugins folder " + folder, e);
        }
        return jars.stream().sorted(Comparator.comparing(URL::toString)).toArray(URL[]::new);
    }

    @Override
    public void close() {
        try {
            loader.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
