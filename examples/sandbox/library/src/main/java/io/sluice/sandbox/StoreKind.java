package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * How to run one of the stores.
 *
 * @param starter the class, in the store's own module, that {@link StoreMain} calls
 * @param settings gives the sandbox's settings for a store in a directory
 */
record StoreKind(String title, String starter, List<String> jvmOptions, Settings settings) {
    interface Settings {
        Map<String, String> in(Path directory) throws IOException;
    }

    StoreKind with(Settings otherSettings) {
        return new StoreKind(title, starter, jvmOptions, otherSettings);
    }

    String name() {
        return title.toLowerCase(Locale.ROOT);
    }

    /** The address of a running store that the tests were told to use. */
    Optional<String> attachedAddress() {
        return Optional.ofNullable(System.getProperty("sluice.sandbox." + name(), System.getenv(variable())))
                .filter(address -> !address.isBlank());
    }

    String variable() {
        return "SLUICE_SANDBOX_" + title.toUpperCase(Locale.ROOT);
    }

    String classPath() throws IOException {
        try {
            Class<?> starterClass = Class.forName(starter, false, StoreKind.class.getClassLoader());
            return String.join(File.pathSeparator, locationOf(StoreMain.class), locationOf(starterClass), jars());
        } catch (ClassNotFoundException e) {
            throw new IOException("sluice-sandbox-" + name() + " is not on the class path", e);
        }
    }

    private String jars() throws IOException {
        String home = System.getProperty("sluice.sandbox.home");
        if (home != null) {
            return Path.of(home, name()).toAbsolutePath() + File.separator + "*";
        }
        try (InputStream recorded = StoreKind.class.getResourceAsStream(name() + ".classpath")) {
            Objects.requireNonNull(recorded, "The store's jars are not recorded: build once with Maven");
            return new String(recorded.readAllBytes(), UTF_8).strip();
        }
    }

    static String locationOf(Class<?> type) throws IOException {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
