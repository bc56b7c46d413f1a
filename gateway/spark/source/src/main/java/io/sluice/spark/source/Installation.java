package io.sluice.spark.source;

import io.sluice.engine.SparkScan;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** The Sluice on an executor's machine, apart from Spark's own Hadoop, Avro, Protobuf, Jackson and Guava. */
final class Installation extends URLClassLoader {
    private static final String HOME = "spark.sluice.home";
    private static final String CONFIGURATION = "spark.sluice.config";
    private static final List<String> SHARED = List.of("org.apache.spark.", "scala.", "io.sluice.spark.source.");

    private static @Nullable SplitOpener opener;

    static {
        registerAsParallelCapable();
    }

    private Installation(URL[] classPath) {
        super("sluice", classPath, getPlatformClassLoader());
    }

    static synchronized SplitOpener opener() {
        if (opener == null) {
            Path home = setting(HOME, "the directory of an unpacked Sluice");
            Path configuration = setting(CONFIGURATION, "a configuration file with the gateway's schemas");
            try {
                opener = new Installation(classPath(home))
                        .loadClass("io.sluice.spark.reader.Tables")
                        .asSubclass(SplitOpener.class)
                        .getConstructor(Path.class)
                        .newInstance(configuration);
            } catch (IOException | ReflectiveOperationException | LinkageError failure) {
                throw misconfigured(HOME + " is " + home + ", where an executor cannot load Sluice: " + failure);
            }
        }
        return opener;
    }

    private static Path setting(String name, String meaning) {
        if (!SparkEnv.get().conf().contains(name)) {
            throw misconfigured(
                    "Spark's configuration lacks " + name + ", which names " + meaning + " on each executor");
        }
        return Path.of(SparkEnv.get().conf().get(name));
    }

    static RuntimeException misconfigured(String message) {
        return new IllegalStateException(SparkScan.FAILURE_PREFIX + "INVALID_CONFIGURATION: " + message);
    }

    /** As the launcher's, for a distribution or a checkout, and with this jar for its other package. */
    private static URL[] classPath(Path home) throws IOException {
        Path built = home.resolve("gateway/server/target");
        Path directory = Files.isDirectory(built) ? built : home.resolve("lib");
        List<Path> entries = new ArrayList<>(List.of(directory.resolve("classes")));
        Stream.of(Files.readString(directory.resolve("classpath")).strip().split(File.pathSeparator))
                .forEach(entry -> entries.add(directory.resolve(entry)));
        if (Files.isDirectory(home.resolve("plugins"))) {
            try (Stream<Path> plugins = Files.list(home.resolve("plugins"))) {
                plugins.filter(file -> file.toString().endsWith(".jar")).forEach(entries::add);
            }
        }
        List<URL> urls = new ArrayList<>(
                List.of(Installation.class.getProtectionDomain().getCodeSource().getLocation()));
        for (Path entry : entries) {
            urls.add(entry.toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return SHARED.stream().anyMatch(name::startsWith)
                ? Installation.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }
}
