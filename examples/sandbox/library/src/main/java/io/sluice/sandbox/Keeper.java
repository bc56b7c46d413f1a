package io.sluice.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A small process between a store and its owner. When the owner is gone, however it went, the keeper kills the store
 * and then removes its directory, which neither a killed owner nor a running store could do.
 */
final class Keeper {
    /** The owner is the parent. Any other owner is given as a process id. */
    static final String PARENT = "parent";

    static final String LOG = "log";
    static final String EXITED = "exited";

    private Keeper() {}

    /** Takes the owner, the directory, and the store's command. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[1]);
        // Set before the store starts, so that no signal can fall between the two.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(directory)));
        Process store = start(List.of(arguments).subList(2, arguments.length), directory);
        if (arguments[0].equals(PARENT)) {
            StoreMain.onEndOfInput(() -> System.exit(0));
        } else {
            Optional<ProcessHandle> owner = ProcessHandle.of(Long.parseLong(arguments[0]));
            new Thread(() -> exitAfter(owner), "owner-watch").start();
        }
        store.waitFor();
        markExited(directory);
    }

    private static synchronized Process start(List<String> command, Path directory) throws IOException {
        return new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(LOG).toFile())
                .start();
    }

    private static synchronized void stop(Path directory) {
        ProcessHandle.current().children().forEach(store -> {
            store.destroyForcibly();
            store.onExit().join();
        });
        remove(directory);
    }

    private static void exitAfter(Optional<ProcessHandle> owner) {
        // ProcessHandle.onExit backs off to five seconds for a process that is not a child.
        while (owner.filter(ProcessHandle::isAlive).isPresent()) {
            StoreProcess.pause();
        }
        System.exit(0);
    }

    /** The directory stays until the owner has read the log. */
    private static synchronized void markExited(Path directory) throws IOException {
        if (Files.exists(directory)) {
            Files.createFile(directory.resolve(EXITED));
        }
    }

    static synchronized void remove(Path directory) {
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
