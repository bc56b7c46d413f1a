package io.sluice.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store that runs under a {@link Keeper}, in a temporary directory. */
final class StoreProcess implements Node {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(4);
    private static final int LOG_LINES_SHOWN = 60;

    private final StoreKind kind;
    private final Path directory;
    /** Null if the store is not this process's to stop. */
    private final @Nullable Process keeper;

    private StoreProcess(StoreKind kind, Path directory, @Nullable Process keeper) {
        this.kind = kind;
        this.directory = directory;
        this.keeper = keeper;
    }

    /** Launches a store that ends with this process, and does not wait for it. */
    static StoreProcess launch(StoreKind kind, StoreOptions options) {
        try {
            Path directory = Files.createTempDirectory("sluice-" + kind.name() + "-");
            return new StoreProcess(kind, directory, launchKeeper(kind, options, directory, Keeper.PARENT));
        } catch (IOException e) {
            throw new UncheckedIOException(kind.title() + " could not be launched", e);
        }
    }

    /** The address of the store that all the tests of a Maven run share. The first to ask launches it. */
    static String sharedAddress(StoreKind kind, StoreOptions options) {
        return kind.attachedAddress().orElseGet(() -> {
            ProcessHandle owner = mavenProcess().orElse(ProcessHandle.current());
            long started = owner.info().startInstant().orElse(Instant.EPOCH).toEpochMilli();
            Path directory = Path.of(
                    System.getProperty("java.io.tmpdir"), "sluice-" + kind.name() + "-" + owner.pid() + "-" + started);
            try {
                launchKeeper(kind, options, Files.createDirectory(directory), Long.toString(owner.pid()));
            } catch (FileAlreadyExistsException launchedByAnotherModule) {
                // Waiting for its address is all that is left to do.
            } catch (IOException e) {
                throw new UncheckedIOException(kind.title() + " could not be launched", e);
            }
            return new StoreProcess(kind, directory, null).awaitAddress();
        });
    }

    private static Optional<ProcessHandle> mavenProcess() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, at -> at.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(process -> process.info().commandLine().orElse("").contains("-Dmaven.home="))
                .findFirst();
    }

    private static Process launchKeeper(StoreKind kind, StoreOptions options, Path directory, String owner)
            throws IOException {
        try {
            Properties settings = new Properties();
            settings.putAll(kind.settings().in(directory));
            settings.putAll(options.settings());
            try (OutputStream file = Files.newOutputStream(directory.resolve(StoreMain.SETTINGS))) {
                settings.store(file, null);
            }
            // In a file, because the class path is longer than some systems allow a command to be.
            Path classPath = Files.writeString(
                    directory.resolve("classpath"), "-cp \"" + kind.classPath().replace("\\", "\\\\") + "\"");

            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            List<String> command = new ArrayList<>();
            if (Files.isExecutable(Path.of("/bin/sh"))) {
                // A terminal sends Ctrl-C to the children too, though the owner may only cancel a query with it.
                command.addAll(List.of("/bin/sh", "-c", "trap '' INT; exec \"$@\"", "sh"));
            }
            command.addAll(List.of(java, "-Xmx32m", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
            command.addAll(List.of("-cp", StoreKind.locationOf(Keeper.class), Keeper.class.getName()));
            command.addAll(List.of(owner, directory.toString(), java, "@" + classPath));
            command.addAll(List.of(
                    "-XX:+UseParallelGC",
                    "-XX:-UsePerfData",
                    "-XX:+ExitOnOutOfMemoryError",
                    "-Djava.net.preferIPv4Stack=true",
                    "-Djava.io.tmpdir=" + directory,
                    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                    "-Dorg.slf4j.simpleLogger.showDateTime=true"));
            // Tests do without the optimizing compiler, and so do their stores.
            ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                    .filter(option -> option.startsWith("-XX:TieredStopAtLevel="))
                    .forEach(command::add);
            command.addAll(kind.jvmOptions());
            command.addAll(options.jvmOptions());
            command.addAll(List.of(StoreMain.class.getName(), directory.toString(), kind.starter()));
            return new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(
                            Redirect.appendTo(directory.resolve(Keeper.LOG).toFile()))
                    .start();
        } catch (IOException | RuntimeException e) {
            Keeper.remove(directory);
            throw e;
        }
    }

    /** Waits until the store serves. If it never does, stops it and throws with the end of its log. */
    String awaitAddress() {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        try {
            while (!hasExited()
                    && Instant.now().isBefore(deadline)
                    && !Thread.currentThread().isInterrupted()) {
                if (Files.exists(directory.resolve(StoreMain.ADDRESS))) {
                    return Files.readString(directory.resolve(StoreMain.ADDRESS));
                }
                pause();
            }
            String message = kind.title() + (hasExited() ? " stopped" : " did not start in time") + ". Its log ends:\n"
                    + endOfLog();
            close();
            throw new IllegalStateException(message);
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(kind.title() + " was stopped while it started", e);
        }
    }

    private boolean hasExited() {
        return Files.exists(directory.resolve(Keeper.EXITED))
                || !Files.exists(directory)
                || (keeper != null && !keeper.isAlive());
    }

    private String endOfLog() throws IOException {
        List<String> lines = new String(Files.readAllBytes(directory.resolve(Keeper.LOG)), UTF_8)
                .lines()
                .toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size()));
    }

    /** What the store was started with. */
    String setting(String name) {
        try (InputStream file = Files.newInputStream(directory.resolve(StoreMain.SETTINGS))) {
            Properties settings = new Properties();
            settings.load(file);
            return Objects.requireNonNull(settings.getProperty(name), name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Refuses a shared store, which others are using. */
    static StoreProcess owned(@Nullable StoreProcess process) {
        if (process == null) {
            throw new IllegalStateException("A shared store cannot be changed or stopped. Start a private one.");
        }
        return process;
    }

    @Override
    public String address() {
        return awaitAddress();
    }

    @Override
    public void kill() {
        ProcessHandle store = store();
        store.destroyForcibly();
        while (store.isAlive()) {
            pause();
        }
    }

    @Override
    public void freeze() {
        signal("STOP");
    }

    @Override
    public void thaw() {
        signal("CONT");
    }

    private void signal(String name) {
        try {
            Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + store().pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new IOException(kind.title() + " did not take SIG" + name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessHandle store() {
        return Stream.ofNullable(keeper)
                .flatMap(Process::children)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(kind.title() + " is not running"));
    }

    static void pause() {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }

    /** Returns when the processes and the directory are gone. */
    @Override
    public void close() {
        if (keeper == null) {
            return;
        }
        try {
            keeper.getOutputStream().close();
        } catch (IOException e) {
            keeper.destroy();
        }
        keeper.onExit().join();
        Keeper.remove(directory);
    }
}
