package io.sluice.server.config;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.SparkCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Holds Spark's client and its libraries. Of the gateway's classes they see only its interfaces and its log. */
final class SparkClientLoader extends URLClassLoader {
    private static final List<String> SHARED = List.of("io.sluice.api.", "io.sluice.engine.", "org.slf4j.");
    private static final Map<Path, SparkClientLoader> LOADERS = new ConcurrentHashMap<>();

    private SparkClientLoader(Path directory) {
        super("spark-client", jarsIn(directory), getPlatformClassLoader());
    }

    static SparkCluster load(Path home, String url) {
        Path directory = Stream.of("spark/client", "gateway/spark/client/target/lib")
                .map(home::resolve)
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow(() -> new SluiceException(
                        ErrorCode.INVALID_CONFIGURATION,
                        "engine.spark needs the part for Spark. Unpack this version's spark.tar where you unpacked Sluice."
                                + " In a checkout, run mvn -Pspark -Dquick -DskipTests package"));
        try {
            return LOADERS.computeIfAbsent(directory, SparkClientLoader::new)
                    .loadClass("io.sluice.spark.client.ConnectCluster")
                    .asSubclass(SparkCluster.class)
                    .getConstructor(String.class)
                    .newInstance(url);
        } catch (ReflectiveOperationException failure) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION, "The part for Spark in " + directory + " is not whole", failure);
        }
    }

    private static URL[] jarsIn(Path directory) {
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.jar")) {
            for (Path file : files) {
                jars.add(file.toUri().toURL());
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return jars.toArray(URL[]::new);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return SHARED.stream().anyMatch(name::startsWith)
                ? SparkCluster.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }
}
