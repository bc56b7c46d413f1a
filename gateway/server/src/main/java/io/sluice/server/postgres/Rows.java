package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.batch.Vector;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.engine.PostgresType;
import io.sluice.engine.ResultColumn;
import io.sluice.server.result.JsonValues;
import io.sluice.server.session.Cursor;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A place in a result, from which rows are sent or passed over. */
final class Rows {
    private static final Duration WAIT = Duration.ofMillis(100);

    private final List<ResultColumn> columns;
    private final @Nullable Cursor cursor;

    /** The cursor holds it, so that one which expires frees the batch too. */
    private static final class Place {
        private Batch batch = Batch.EMPTY;
        private Vector[] vectors = {};
        private int row;

        void moveTo(Batch next) {
            batch = next;
            vectors = next.columns().stream()
                    .map(vector -> PostgresType.isJson(vector.type())
                            ? JsonValues.asText(vector)
                            : vector.type().equals(PostgresType.VECTOR) ? spaced(vector) : vector)
                    .toArray(Vector[]::new);
            row = 0;
        }

        /** Clients that are written in C would cut a text at its first zero. Returns whether there was one. */
        boolean replaceZeros() {
            boolean found = false;
            for (int column = 0; column < vectors.length; column++) {
                if (vectors[column].type().equals(DataType.VARCHAR)
                        && vectors[column] instanceof BytesVector texts
                        && hasZero(texts)) {
                    VectorBuilder replaced = VectorBuilder.of(DataType.VARCHAR, texts.size());
                    for (int index = 0; index < texts.size(); index++) {
                        replaced.appendValue(
                                texts.isNull(index)
                                        ? null
                                        : texts.getText(index).replace('\0', '\uFFFD'));
                    }
                    vectors[column] = replaced.build();
                    found = true;
                }
            }
            return found;
        }

        private static boolean hasZero(BytesVector texts) {
            byte[] data = texts.data();
            for (int row = 0; row < texts.size(); row++) {
                for (int position = texts.start(row), end = texts.end(row); position < end; position++) {
                    if (data[position] == 0) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    private final Place listed = new Place();
    private long position;
    private boolean ended;
    private int warningsSent;
    private boolean warnedOfZeros;

    Rows(Cursor cursor) {
        this.columns = cursor.columns();
        this.cursor = cursor;
    }

    Rows(List<ResultColumn> columns, List<List<String>> rows) {
        this.columns = columns;
        this.cursor = null;
        listed.moveTo(Batch.ofRows(columns.stream().map(ResultColumn::type).toList(), rows));
    }

    List<ResultColumn> columns() {
        return columns;
    }

    /** How many rows have been taken. */
    long position() {
        return position;
    }

    boolean isLive() {
        return cursor != null && cursor.isLive();
    }

    boolean hasEnded() {
        return ended;
    }

    /**
     * Takes up to so many rows, and says how many there were.
     *
     * @param formats null to pass over them
     * @param mayStopShort whether a stream that has given some rows stops when it has no more at hand
     * @param check is called while there is work or waiting, and throws to stop it
     */
    long take(long wanted, @Nullable Formats formats, boolean mayStopShort, Outbox out, Runnable check) {
        if (ended) {
            return 0;
        }
        boolean[] binary = formats == null ? null : formats.of(columns.size());
        Place place = cursor == null ? listed : cursor.reader(Place.class, Place::new);
        long start = position;
        boolean justGaveRows = false;
        while (position - start < wanted && !ended) {
            if (place.row == place.batch.size()) {
                Batch next = cursor == null ? null : cursor.poll(justGaveRows && isLive() ? Duration.ZERO : WAIT);
                ended = next == null;
                place.moveTo(next == null ? Batch.EMPTY : next);
                if (place.replaceZeros() && !warnedOfZeros) {
                    warnedOfZeros = true;
                    out.warn("01000", "PostgreSQL's text cannot hold the character U+0000, so U+FFFD stands in for it");
                }
                check.run();
                if (next != null && next.size() == 0) {
                    if (mayStopShort && isLive() && position > start) {
                        break;
                    }
                    out.sendUnlessHeld();
                }
            }
            int count = (int) Math.min(place.batch.size() - place.row, wanted - (position - start));
            if (binary != null) {
                write(place.vectors, binary, place.row, place.row + count, out);
            }
            place.row += count;
            position += count;
            justGaveRows = count > 0;
        }
        List<String> warnings = cursor == null ? List.of() : cursor.warnings();
        while (warningsSent < warnings.size()) {
            out.warn("01000", warnings.get(warningsSent++));
        }
        return position - start;
    }

    private static void write(Vector[] vectors, boolean[] binary, int from, int to, Outbox out) {
        for (int row = from; row < to; row++) {
            out.begin('D').int16(vectors.length);
            for (int column = 0; column < vectors.length; column++) {
                writeValue(vectors[column], row, binary[column], out);
            }
            out.end();
            out.sendIfFull();
        }
    }

    static void writeValue(Vector vector, int row, boolean binary, Outbox out) {
        if (vector.isNull(row)) {
            out.int32(-1);
            return;
        }
        int start = out.beginValue();
        if (binary) {
            BinaryValues.write(vector, row, out);
        } else {
            TextValues.write(vector, row, out);
        }
        out.endValue(start);
    }

    /** psqlODBC reads the columns of a key from this text. */
    private static Vector spaced(Vector vectors) {
        VectorBuilder texts = VectorBuilder.of(DataType.VARCHAR, vectors.size());
        for (int row = 0; row < vectors.size(); row++) {
            texts.appendValue(
                    vectors.get(row) instanceof List<?> fields && fields.get(0) instanceof List<?> numbers
                            ? numbers.stream().map(String::valueOf).collect(Collectors.joining(" "))
                            : null);
        }
        return texts.build();
    }

    static void describe(List<ResultColumn> columns, Formats formats, Outbox out) {
        if (columns.isEmpty()) {
            out.begin('n').end();
            return;
        }
        if (columns.size() > Short.MAX_VALUE) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "A result can have at most " + Short.MAX_VALUE + " columns");
        }
        boolean[] binary = formats.of(columns.size());
        for (int index = 0; index < binary.length; index++) {
            if (binary[index] && columns.get(index).type().equals(PostgresType.VECTOR)) {
                throw new Refusal(ErrorCode.NOT_SUPPORTED, "An int2vector is sent only as text");
            }
        }
        out.begin('T').int16(columns.size());
        for (int index = 0; index < binary.length; index++) {
            DataType type = columns.get(index).type();
            out.string(columns.get(index).name()).int32(0).int16(0);
            out.int32(PostgresType.of(type).oid())
                    .int16(PostgresType.of(type).size())
                    .int32(PostgresType.modifier(type));
            out.int16(binary[index] ? 1 : 0);
        }
        out.end();
    }
}
