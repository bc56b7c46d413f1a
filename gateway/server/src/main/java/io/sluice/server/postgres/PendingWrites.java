package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.BatchEntry;
import io.sluice.engine.BatchOutcome;
import io.sluice.engine.StatementKind;
import io.sluice.jdbc.Writes;
import io.sluice.server.session.ClientSession;
import io.sluice.server.session.ClientStatement;
import io.sluice.server.session.Cursor;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Writes that a client sends in a row, without waiting for a reply. They run as one batch, which is faster and, where
 * the store allows, all or nothing. The replies to the messages between them wait here too, to keep their order.
 */
final class PendingWrites {
    private static final long MAX_BYTES = 32 << 20;

    private record Entry(Command.Query query, Arguments arguments, ByteArrayOutputStream repliesAfter) {}

    private final ClientSession session;
    private final Runner runner;
    private final Transaction transaction;
    private final Outbox out;
    private List<Entry> entries = new ArrayList<>();
    private long bytes;

    PendingWrites(ClientSession session, Runner runner, Transaction transaction, Outbox out) {
        this.session = session;
        this.runner = runner;
        this.transaction = transaction;
        this.out = out;
    }

    /** A definition runs at once, since the next statement may need it to be planned. */
    void add(Command.Query query, Arguments arguments) {
        boolean canWait = Writes.changesRows(query.sql());
        if (!canWait) {
            run();
        }
        ClientStatement.checkBatchSize(entries.size() + 1);
        boolean repeats = !entries.isEmpty() && last().query().equals(query);
        reserve(arguments.bytes() + (repeats ? 0 : query.sql().length()));
        entries.add(new Entry(query, arguments, new ByteArrayOutputStream(0)));
        if (!canWait) {
            run();
        }
    }

    /** Takes a message that runs nothing. If writes are waiting, its reply goes behind theirs. */
    void meanwhile(Runnable takeMessage) {
        if (entries.isEmpty()) {
            takeMessage.run();
        } else {
            byte[] reply = out.capture(takeMessage);
            reserve(reply.length);
            last().repliesAfter().writeBytes(reply);
        }
    }

    private Entry last() {
        return entries.get(entries.size() - 1);
    }

    private void reserve(long more) {
        bytes += more;
        if (bytes > MAX_BYTES) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A batch can hold " + (MAX_BYTES >> 20) + " MB of SQL and parameters. Send less at a time.");
        }
    }

    /** After a failure, PostgreSQL would have rolled them back. */
    void drop() {
        entries = new ArrayList<>();
        bytes = 0;
    }

    void run() {
        if (entries.isEmpty()) {
            return;
        }
        List<Entry> taken = entries;
        drop();
        ClientStatement statement = session.createStatement();
        try {
            if (taken.size() == 1) {
                runAlone(statement, taken.get(0));
            } else {
                runTogether(statement, taken);
            }
        } finally {
            session.closeStatement(statement.id());
        }
    }

    private void runAlone(ClientStatement statement, Entry entry) {
        Arguments arguments = entry.arguments();
        try {
            Cursor done = runner.workOn(
                    statement,
                    () -> statement.execute(
                            entry.query().sql(), arguments.values(), arguments.types(), OptionalLong.empty()));
            done.warnings().forEach(warning -> out.warn("01000", warning));
            complete(entry, done.kind(), done.updateCount());
        } catch (SluiceException failure) {
            throw Refusal.of(failure, entry.query());
        }
    }

    @SuppressWarnings("NullAway") // On Java 17 it cannot see the annotated type argument of another module.
    private void runTogether(ClientStatement statement, List<Entry> taken) {
        List<BatchEntry> batch = taken.stream()
                .map(entry ->
                        new BatchEntry(entry.query().sql(), entry.arguments().values()))
                .toList();
        BatchOutcome outcome = runner.workOn(statement, () -> statement.executeBatch(batch));
        for (int index = 0; index < outcome.counts().size(); index++) {
            Entry entry = taken.get(index);
            complete(
                    entry,
                    StatementKind.valueOf(Writes.verb(entry.query().sql())),
                    outcome.counts().get(index));
        }
        if (outcome.failure() != null) {
            throw outcome.failure();
        }
    }

    private void complete(Entry entry, StatementKind kind, long rows) {
        transaction.acknowledgeWrite();
        out.begin('C').string(tag(kind, rows)).end();
        out.repeat(entry.repliesAfter().toByteArray());
    }

    /** Clients find a count only in the tags that PostgreSQL has. */
    private static String tag(StatementKind kind, long rows) {
        return switch (kind) {
            case INSERT, UPSERT -> "INSERT 0 " + rows;
            case UPDATE, DELETE -> kind + " " + rows;
            case CREATE_TABLE_AS -> "SELECT " + rows;
            default -> kind.name().replace('_', ' ');
        };
    }
}
