package io.sluice.engine.spill;

import com.google.common.collect.Iterators;
import io.sluice.api.batch.BadRow;
import io.sluice.api.batch.Batch;
import io.sluice.api.scan.SplitReader;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Disk;
import io.sluice.engine.execution.Execution;
import io.sluice.engine.execution.Memory;
import io.sluice.engine.execution.Partition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A temporary file of batches of one kind, which belong to any number of runs. */
public final class SpillFile implements AutoCloseable {
    private static final int BYTES_PER_BLOCK = 48;
    private static final int BYTES_PER_BAD_ROW = 256;

    /** The bad rows stay in memory, since each holds the code that reports it. */
    private record Block(long position, int length, int rows, List<BadRow> badRows) {}

    private final List<DataType> types;
    private final Execution execution;
    private final Disk.File file;
    private final Memory memory;

    SpillFile(List<DataType> types, Execution execution) {
        this.types = List.copyOf(types);
        this.execution = execution;
        this.file = execution.newFile();
        this.memory = execution.memory().share("keeping track of spilled rows and bad records");
    }

    Run newRun() {
        return new Run();
    }

    @Override
    public void close() {
        file.close();
        memory.close();
    }

    /** Batches that any threads add, and that can afterwards be read in order, any number of times. */
    public final class Run implements Partition {
        private final List<Block> blocks = new ArrayList<>();
        private long rows;
        private long bytes;
        private long largestBatchBytes;

        void add(Batch batch) {
            execution.state().checkCancelled();
            memory.reserve(
                    BYTES_PER_BLOCK + (long) BYTES_PER_BAD_ROW * batch.badRows().size());
            ByteBuffer encoded = BatchCodec.encode(batch);
            Block block = new Block(file.append(encoded), encoded.limit(), batch.size(), batch.badRows());
            synchronized (this) {
                blocks.add(block);
                rows += batch.size();
                bytes += batch.retainedBytes();
                largestBatchBytes = Math.max(largestBatchBytes, batch.retainedBytes());
            }
        }

        public synchronized long rows() {
            return rows;
        }

        /** What the rows take in memory. */
        public synchronized long bytes() {
            return bytes;
        }

        synchronized long largestBatchBytes() {
            return largestBatchBytes;
        }

        @Override
        public synchronized SplitReader open() {
            return Partition.reader(Iterators.transform(blocks.iterator(), this::read));
        }

        private Batch read(Block block) {
            execution.state().checkCancelled();
            return new Batch(
                    block.rows,
                    BatchCodec.decode(file.read(block.position, block.length), types, block.rows),
                    block.badRows);
        }
    }
}
