package io.sluice.engine.execution;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.EngineOptions;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One query's temporary files. On Unix a file loses its name as it is opened, and on Windows the system deletes it
 * with its handle, so none outlives the process, however that ends.
 */
public final class Disk implements AutoCloseable {
    private static final Logger LOGGER = LoggerFactory.getLogger(Disk.class);

    /** The JDK keeps a native buffer for each thread that is as large as its largest transfer. */
    private static final int TRANSFER_BYTES = 256 << 10;

    private final EngineOptions.Spilling options;
    private final AtomicLong usedByAll;
    private final LongAdder everWritten;
    private final Set<File> files = new HashSet<>();
    private long used;
    private boolean closed;

    Disk(EngineOptions.Spilling options, AtomicLong usedByAll, LongAdder everWritten) {
        this.everWritten = everWritten;
        this.options = options;
        this.usedByAll = usedByAll;
    }

    public synchronized File open() {
        requireOpen(!closed);
        Path path = options.directory().resolve("sluice-" + UUID.randomUUID() + ".spill");
        FileAttribute<?>[] ownerOnly =
                path.getFileSystem().supportedFileAttributeViews().contains("posix")
                        ? new FileAttribute<?>[] {
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                        }
                        : new FileAttribute<?>[0];
        try {
            if (!Files.isDirectory(options.directory())) {
                Files.createDirectories(options.directory());
            }
            File file = new File(FileChannel.open(path, Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE), ownerOnly));
            files.add(file);
            return file;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private synchronized long allocate(File file, int bytes) {
        requireOpen(files.contains(file));
        // A query leaves an eighth of its own size free, so that the largest is the one that fails.
        if (usedByAll.addAndGet(bytes) + used / 8 > options.diskBytes()) {
            usedByAll.addAndGet(-bytes);
            throw new SluiceException(
                    ErrorCode.DISK_FULL,
                    "The query needs more temporary disk space than is free of the " + (options.diskBytes() >> 20)
                            + " MB that all queries share. Filter or limit it, or raise engine.spill-mb");
        }
        everWritten.add(bytes);
        used += bytes;
        file.size += bytes;
        return file.size - bytes;
    }

    private synchronized boolean release(File file) {
        boolean wasOpen = files.remove(file);
        if (wasOpen) {
            used -= file.size;
            usedByAll.addAndGet(-file.size);
        }
        return wasOpen;
    }

    private synchronized List<File> end() {
        closed = true;
        return List.copyOf(files);
    }

    @Override
    public void close() {
        end().forEach(File::close);
    }

    private static void requireOpen(boolean open) {
        if (!open) {
            throw new SluiceException(ErrorCode.CANCELLED, "The query has ended");
        }
    }

    private SluiceException failure(IOException cause) {
        LOGGER.warn("Cannot spill to {}: {}", options.directory(), cause.toString());
        // The system's own words, without the path.
        String reason = cause instanceof FileSystemException ofFile ? ofFile.getReason() : cause.getMessage();
        return new SluiceException(
                ErrorCode.DISK_FULL,
                "The query does not fit in memory, and the gateway cannot write to its engine.spill-directory"
                        + (reason == null ? "" : " (" + reason + ")") + ". The gateway's log has the details",
                cause);
    }

    /** Blocks of bytes, which any thread may add or read. */
    public final class File implements AutoCloseable {
        private final FileChannel channel;
        private long size;

        private File(FileChannel channel) {
            this.channel = channel;
        }

        /** Returns the position of the block, which is the buffer up to its limit. */
        public long append(ByteBuffer block) {
            long position = allocate(this, block.limit());
            transfer(block, position, true);
            return position;
        }

        public ByteBuffer read(long position, int length) {
            ByteBuffer block = ByteBuffer.allocate(length);
            transfer(block, position, false);
            return block;
        }

        private void transfer(ByteBuffer block, long position, boolean writes) {
            try {
                for (int done = 0; done < block.limit(); ) {
                    ByteBuffer part = block.slice(done, Math.min(TRANSFER_BYTES, block.limit() - done));
                    int count = writes ? channel.write(part, position + done) : channel.read(part, position + done);
                    if (count < 0) {
                        throw new EOFException();
                    }
                    done += count;
                }
            } catch (IOException e) {
                requireOpen(channel.isOpen());
                throw failure(e);
            }
        }

        @Override
        public void close() {
            try {
                if (release(this)) {
                    channel.close();
                }
            } catch (IOException e) {
                LOGGER.warn("Cannot close a file in {}", options.directory(), e);
            }
        }
    }
}
