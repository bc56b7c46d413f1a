package io.sluice.server.http;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** A request's bytes. Large ones share a budget until they are closed, and take from it only what has arrived. */
public final class RequestBody implements AutoCloseable {
    public static final int MAX_BYTES = 8 << 20;

    /** The first piece is free, so small requests are never refused. */
    private static final int PIECE_BYTES = 64 << 10;

    /** A client reads no reply until it has sent its whole request, so some excess is read and dropped. */
    private static final long MAX_DROPPED_BYTES = 256L << 20;

    /** A small share, because a decoded request is many times its size. */
    private static final Semaphore SHARED = new Semaphore(
            Ints.saturatedCast(Math.max(2L * MAX_BYTES, Runtime.getRuntime().maxMemory() / 32)));

    private byte[] bytes = {};
    private int reserved;
    private @Nullable SluiceException refusal;

    private RequestBody() {}

    public static RequestBody read(Request request) throws IOException {
        RequestBody body = new RequestBody();
        try (InputStream input = Request.asInputStream(request)) {
            body.bytes = input.readNBytes(PIECE_BYTES);
            if (body.bytes.length == PIECE_BYTES) {
                body.refusal = request.getLength() > MAX_BYTES ? tooLarge() : body.readRest(input);
            }
            if (body.refusal != null) {
                body.close();
                long unused = input.skip(MAX_DROPPED_BYTES);
            }
            return body;
        } catch (IOException | RuntimeException | Error failure) {
            body.close();
            throw failure;
        }
    }

    private @Nullable SluiceException readRest(InputStream input) throws IOException {
        List<byte[]> pieces = new ArrayList<>(List.of(bytes));
        for (byte[] piece = input.readNBytes(PIECE_BYTES); piece.length > 0; piece = input.readNBytes(PIECE_BYTES)) {
            if (PIECE_BYTES + reserved + piece.length > MAX_BYTES) {
                return tooLarge();
            }
            if (!reserve(piece.length)) {
                return new SluiceException(
                        ErrorCode.TOO_BUSY, "The gateway is taking in too many large requests. Try again.");
            }
            pieces.add(piece);
        }
        bytes = Bytes.concat(pieces.toArray(byte[][]::new));
        return null;
    }

    /** One that is refused gives its bytes back in the same step, so that the last of several always gets through. */
    private boolean reserve(int length) {
        synchronized (SHARED) {
            if (!SHARED.tryAcquire(length)) {
                close();
                return false;
            }
            reserved += length;
            return true;
        }
    }

    private static SluiceException tooLarge() {
        return new SluiceException(
                ErrorCode.LIMIT_EXCEEDED, "The request is larger than the limit of " + (MAX_BYTES >> 20) + " MB");
    }

    /** The Java driver gives both serializations the same content type. */
    public boolean isJson() {
        return bytes.length > 0 && bytes[0] == '{';
    }

    /** Only the first ones if it was refused. */
    public byte[] bytes() {
        return bytes;
    }

    public @Nullable SluiceException refusal() {
        return refusal;
    }

    @Override
    public void close() {
        SHARED.release(reserved);
        reserved = 0;
    }
}
