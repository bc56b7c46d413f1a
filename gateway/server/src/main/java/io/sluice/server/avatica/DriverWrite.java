package io.sluice.server.avatica;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import io.sluice.api.SluiceException;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.Session;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Cursor;
import io.sluice.server.session.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/**
 * A write or a batch of Sluice's driver. It runs once, on a thread of its own, so that no request has to last as long as
 * it does. Its outcome is kept until the driver says that it has it.
 */
final class DriverWrite {
    private static final long WAIT_MILLIS = 400;

    /** Each write counts as one of its user's cursors, which bounds these. */
    private static final Executor THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setNameFormat("sluice-write-%d")
            .setDaemon(true)
            .build());

    /** @param wrote whether anything stored has, or may have, changed */
    record Outcome(BatchOutcome result, boolean wrote, List<String> warnings) {}

    private final AtomicBoolean started = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Outcome outcome;

    static DriverWrite of(ClientStatement statement) {
        return statement.attachments().get(DriverWrite.class, DriverWrite::new);
    }

    /** Only the first call counts. */
    void start(Session engine, ClientStatement statement, ByteString entries, boolean isBatch) {
        if (!started.getAndSet(true)) {
            statement.setOwesOutcome(true);
            THREADS.execute(() -> {
                outcome = run(engine, statement, entries, isBatch);
                ended.countDown();
            });
        }
    }

    /** Null if it has not ended within a short wait. */
    @Nullable Outcome await() {
        try {
            return ended.await(WAIT_MILLIS, TimeUnit.MILLISECONDS) ? outcome : null;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return outcome;
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    private static Outcome run(Session engine, ClientStatement statement, ByteString encoded, boolean isBatch) {
        long before = engine.writesSoFar();
        BatchOutcome result;
        List<String> warnings = List.of();
        try {
            List<BatchEntry> entries = decode(encoded);
            if (isBatch || entries.size() != 1) {
                result = statement.executeBatch(entries);
            } else {
                Cursor done =
                        statement.execute(entries.get(0).sql(), entries.get(0).parameters(), OptionalLong.empty());
                result = new BatchOutcome(List.of(done.updateCount()), null);
                warnings = done.warnings();
            }
        } catch (IOException malformed) {
            result = new BatchOutcome(List.of(), AvaticaHandler.unreadable(malformed));
        } catch (RuntimeException | Error failure) {
            result = new BatchOutcome(List.of(), Failures.forUser(failure));
        }
        return new Outcome(result, engine.writesSoFar() != before, warnings);
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    private static List<BatchEntry> decode(ByteString encoded) throws IOException {
        CodedInputStream input = encoded.newCodedInput();
        List<BatchEntry> entries = new ArrayList<>();
        String sql = "";
        while (!input.isAtEnd()) {
            ClientStatement.checkBatchSize(entries.size() + 1);
            sql = input.readBool() ? sql : input.readStringRequireUtf8();
            List<Common.TypedValue> values = new ArrayList<>();
            ProtobufLimits limits = new ProtobufLimits();
            for (int count = input.readUInt32(); count > 0; count--) {
                values.add(limits.parseValue(input.readBytes()));
            }
            try {
                entries.add(new BatchEntry(sql, Parameters.fromProtobuf(values)));
            } catch (SluiceException unusable) {
                throw entries.isEmpty()
                        ? unusable
                        : new SluiceException(
                                unusable.code(), "In entry " + (entries.size() + 1) + ": " + unusable.getMessage());
            }
        }
        return entries;
    }
}
