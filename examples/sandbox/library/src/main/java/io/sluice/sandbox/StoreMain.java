package io.sluice.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import java.util.function.BiFunction;

/** The main class of a store's process. It starts the store, publishes its address, and dies with its keeper. */
final class StoreMain {
    static final String SETTINGS = "settings.properties";
    static final String ADDRESS = "address";

    private StoreMain() {}

    /** Takes the directory, and the class that starts the store from its settings and returns its address. */
    public static void main(String[] arguments) {
        onEndOfInput(() -> Runtime.getRuntime().halt(0));
        try {
            start(Path.of(arguments[0]), arguments[1]);
        } catch (Throwable failure) {
            // The store's threads would keep a half-started process alive.
            failure.printStackTrace(System.out);
            Runtime.getRuntime().halt(1);
        }
    }

    /** Standard input is a pipe from the parent, which the system closes however the parent dies. */
    static void onEndOfInput(Runnable action) {
        new Thread(
                        () -> {
                            try {
                                System.in.transferTo(OutputStream.nullOutputStream());
                            } catch (IOException e) {
                                System.err.println("The pipe from the parent broke: " + e);
                            }
                            action.run();
                        },
                        "parent-watch")
                .start();
    }

    private static void start(Path directory, String starterName) throws IOException, ReflectiveOperationException {
        Properties settings = new Properties();
        try (InputStream file = Files.newInputStream(directory.resolve(SETTINGS))) {
            settings.load(file);
        }
        @SuppressWarnings("unchecked") // The starters are in modules that cannot share an interface with this one.
        BiFunction<Path, Properties, String> starter = Class.forName(starterName)
                .asSubclass(BiFunction.class)
                .getConstructor()
                .newInstance();
        Path written = Files.writeString(
                directory.resolve(ADDRESS + ".new"), starter.apply(directory.resolve(SETTINGS), settings));
        Files.move(written, directory.resolve(ADDRESS), StandardCopyOption.ATOMIC_MOVE);
    }
}
