package io.sluice.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongSupplier;

/** Builds the messages for a client. Sending waits for the client to take them, which is what slows its query. */
final class Outbox {
    private static final int SEND_AT = 64 << 10;

    /** The JDK copies each write to native memory, which its thread then keeps. */
    private static final int MAX_WRITE = 128 << 10;

    private static final int MAX_HELD = 16 << 20;

    private static final byte[] NOTHING = {};
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    /** Takes all the bytes before it returns. */
    interface Sink {
        void write(ByteBuffer bytes) throws IOException;
    }

    private final Sink sink;
    private byte[] buffer = NOTHING;
    private int size;
    private int complete;

    /** Where the messages that are held back start, or -1. */
    private int held = -1;

    Outbox(Sink sink) {
        this.sink = sink;
    }

    /** Starts a message, in place of any that a failure left unfinished. */
    @CanIgnoreReturnValue
    Outbox begin(char type) {
        size = complete;
        return int8(type).int32(0);
    }

    void end() {
        INTS.set(buffer, complete + 1, size - complete - 1);
        complete = size;
    }

    /** The answer to a request for encryption, which is no message. */
    void answer(char letter) {
        int8(letter);
        complete = size;
    }

    void report(char type, String severity, Refusal refusal) {
        begin(type).int8('S').string(severity).int8('V').string(severity);
        int8('C').string(refusal.sqlState).int8('M').string(String.valueOf(refusal.getMessage()));
        if (refusal.queryId != null) {
            int8('D').string("Query " + refusal.queryId);
        }
        if (refusal.position > 0) {
            int8('P').string(Integer.toString(refusal.position));
        }
        if (Prepared.CHANGED_RESULT.equals(refusal.getMessage())) {
            // By this name pgjdbc knows to prepare the statement again.
            int8('R').string("RevalidateCachedQuery");
        }
        int8(0).end();
    }

    void warn(String sqlState, String message) {
        begin('N').int8('S').string("WARNING").int8('V').string("WARNING");
        int8('C').string(sqlState).int8('M').string(message).int8(0).end();
    }

    /** Starts a value, whose length {@link #endValue} fills in. */
    int beginValue() {
        int32(0);
        return size;
    }

    int mark() {
        return size;
    }

    /** Removes the text that was written since the mark. */
    String takeBack(int mark) {
        String text = new String(buffer, mark, size - mark, UTF_8);
        size = mark;
        return text;
    }

    void endValue(int start) {
        INTS.set(buffer, start - 4, size - start);
    }

    @CanIgnoreReturnValue
    Outbox int8(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    @CanIgnoreReturnValue
    Outbox int16(int value) {
        return int8(value >> 8).int8(value);
    }

    @CanIgnoreReturnValue
    Outbox int32(int value) {
        reserve(4);
        INTS.set(buffer, size, value);
        size += 4;
        return this;
    }

    void int64(long value) {
        int32((int) (value >> 32)).int32((int) value);
    }

    /** A zero would end the text early, and what follows it would read as another field. */
    @CanIgnoreReturnValue
    Outbox string(String text) {
        return text(text.replace('\0', '\uFFFD')).int8(0);
    }

    @CanIgnoreReturnValue
    Outbox text(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        bytes(utf8, 0, utf8.length);
        return this;
    }

    void bytes(byte[] source, int start, int length) {
        reserve(length);
        System.arraycopy(source, start, buffer, size, length);
        size += length;
    }

    void number(long value) {
        reserve(20);
        size = NumberOutput.outputLong(value, buffer, size);
    }

    /** The last digits of a number that is not negative, with zeros before them. */
    @CanIgnoreReturnValue
    Outbox digits(long value, int count) {
        reserve(count);
        long rest = value;
        for (int index = size + count - 1; index >= size; index--) {
            buffer[index] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += count;
        return this;
    }

    /** Three numbers below 100, as in {@code 23:59:07}. Dates and times are most of the work of a text export. */
    void pairs(int first, int second, int third, char separator) {
        reserve(8);
        pair(first, size);
        buffer[size + 2] = (byte) separator;
        pair(second, size + 3);
        buffer[size + 5] = (byte) separator;
        pair(third, size + 6);
        size += 8;
    }

    private void pair(int value, int index) {
        buffer[index] = (byte) ('0' + value / 10);
        buffer[index + 1] = (byte) ('0' + value % 10);
    }

    private void reserve(int bytes) {
        if (bytes > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, bytes), Math.max(512, buffer.length * 2)));
        }
    }

    /** Holds back what the work writes, up to a limit, and drops it if the work fails. */
    long allOrNothing(LongSupplier work) {
        held = complete;
        try {
            return work.getAsLong();
        } catch (RuntimeException failure) {
            complete = held < 0 ? complete : held;
            throw failure;
        } finally {
            held = -1;
        }
    }

    /** Takes out the messages that the work writes, which must send none. */
    byte[] capture(Runnable work) {
        int start = complete;
        try {
            work.run();
            return Arrays.copyOfRange(buffer, start, complete);
        } finally {
            size = start;
            complete = start;
        }
    }

    /** Puts back what {@link #capture} took. */
    void repeat(byte[] messages) {
        size = complete;
        bytes(messages, 0, messages.length);
        complete = size;
    }

    void sendUnlessHeld() {
        if (held < 0) {
            send();
        }
    }

    void sendIfFull() {
        if (complete >= (held < 0 ? SEND_AT : MAX_HELD)) {
            send();
        }
    }

    void send() {
        int length = complete;
        held = -1;
        size = 0;
        complete = 0;
        try {
            for (int start = 0; start < length; start += MAX_WRITE) {
                sink.write(ByteBuffer.wrap(buffer, start, Math.min(MAX_WRITE, length - start)));
            }
        } catch (IOException failure) {
            throw new ClientGone(failure);
        }
    }

    /** Sends, and gives up the buffer, so that an idle connection holds none. */
    void rest() {
        send();
        buffer = NOTHING;
    }
}
