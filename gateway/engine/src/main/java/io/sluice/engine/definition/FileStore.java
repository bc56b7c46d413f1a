package io.sluice.engine.definition;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.hash.Hashing;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.write.DefinitionStore;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLockInterruptionException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Definitions in one file, which is replaced whole under a lock. Reading makes no file and takes no lock. */
public final class FileStore implements DefinitionStore {
    private static final int VERSION = 1;
    private static final Pattern HEADER = Pattern.compile("sluice-definitions ([0-9]{1,9}) .*");

    /** A file lock belongs to the process, so engines in one process must also take turns. */
    private static final Object PROCESS_LOCK = new Object();

    private final Path directory;
    private final Path file;
    private String header = "";
    private Map<String, String> entries = Map.of();

    public FileStore(Path directory) {
        this.directory = directory.toAbsolutePath();
        this.file = this.directory.resolve("definitions");
    }

    @Override
    public Map<String, String> read() {
        try (BufferedReader reader = Files.newBufferedReader(file)) {
            String first = String.valueOf(reader.readLine());
            if (!first.equals(header)) {
                entries = parse(first, reader);
                header = first;
            }
            return entries;
        } catch (CharacterCodingException notText) {
            throw damaged();
        } catch (IOException failure) {
            // A data-dir that is a file, for one, holds no definitions either.
            if (failure instanceof NoSuchFileException || Files.isRegularFile(directory)) {
                return Map.of();
            }
            throw failed("read", failure);
        }
    }

    private Map<String, String> parse(String first, BufferedReader reader) throws IOException {
        Matcher parts = HEADER.matcher(first);
        if (parts.matches() && Integer.parseInt(parts.group(1)) > VERSION) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    file + " has format " + parts.group(1) + ", and this Sluice reads format " + VERSION
                            + ". Run a newer Sluice. Nothing was changed");
        }
        Map<String, String> found = new HashMap<>();
        for (String line; (line = reader.readLine()) != null; ) {
            int tab = line.indexOf('\t');
            if (tab < 0) {
                throw damaged();
            }
            found.put(line.substring(0, tab), line.substring(tab + 1));
        }
        if (!first.equals(headerOf(body(found)))) {
            throw damaged();
        }
        return Map.copyOf(found);
    }

    private static String body(Map<String, String> entries) {
        StringBuilder body = new StringBuilder();
        new TreeMap<>(entries)
                .forEach((key, value) ->
                        body.append(key).append('\t').append(value).append('\n'));
        return body.toString();
    }

    private static String headerOf(String body) {
        return "sluice-definitions " + VERSION + " " + Hashing.sha256().hashString(body, UTF_8);
    }

    @Override
    public void update(UnaryOperator<Map<String, String>> change) {
        synchronized (PROCESS_LOCK) {
            try {
                makeDurably(directory);
                try (FileChannel lock = FileChannel.open(directory.resolve("definitions.lock"), CREATE, WRITE)) {
                    // Closing the channel ends the lock.
                    var unused = lock.lock();
                    // Damage behind an unchanged header must not be overwritten either.
                    header = "";
                    replace(body(change.apply(read())));
                }
            } catch (IOException failure) {
                throw failed("write", failure);
            }
        }
    }

    private void replace(String body) throws IOException {
        Path next = directory.resolve("definitions.next");
        try (FileChannel channel = FileChannel.open(next, CREATE, WRITE, TRUNCATE_EXISTING)) {
            Channels.newOutputStream(channel).write((headerOf(body) + "\n" + body).getBytes(UTF_8));
            channel.force(true);
        }
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        sync(directory);
    }

    private static void makeDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            makeDurably(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    private static void sync(Path directory) throws IOException {
        // Windows cannot open a directory.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory, READ)) {
                channel.force(true);
            }
        }
    }

    private SluiceException damaged() {
        return new SluiceException(
                ErrorCode.INVALID_CONFIGURATION,
                file
                        + " is damaged. Restore a backup, or move it away to start with no definitions. Nothing was changed");
    }

    private SluiceException failed(String action, IOException failure) {
        if (failure instanceof ClosedByInterruptException || failure instanceof FileLockInterruptionException) {
            return new SluiceException(ErrorCode.CANCELLED, "The statement was cancelled", failure);
        }
        return new SluiceException(
                ErrorCode.SOURCE_UNAVAILABLE,
                "Cannot " + action + " the definitions in " + directory + " (" + failure
                        + "). server.data-dir chooses the directory",
                failure);
    }
}
