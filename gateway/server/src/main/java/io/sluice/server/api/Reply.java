package io.sluice.server.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.api.SluiceException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;

/** A response's body. It is held until it is sent, so that a failure until then can still have its own status. */
final class Reply extends ByteArrayOutputStream {
    static final String JSON_TYPE = "application/json;charset=utf-8";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private final Response response;

    Reply(Response response) {
        this.response = response;
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, JSON_TYPE)
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("X-Content-Type-Options", "nosniff")
                .put("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    }

    void setHeader(String name, String value) {
        if (!hasBegun()) {
            response.getHeaders().put(name, value);
        }
    }

    /** As JSON in ASCII, so that no text can end the header. */
    void setJsonHeader(String name, Object value) throws IOException {
        setHeader(name, JSON.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value));
    }

    JsonGenerator newGenerator() throws IOException {
        return JSON.createGenerator(this).setRootValueSeparator(null);
    }

    void writeLine(Object json) throws IOException {
        writeBytes(JSON.writeValueAsBytes(json));
        write('\n');
    }

    boolean hasBegun() {
        return response.isCommitted();
    }

    /** Waits for a slow client. */
    void sendPart() throws IOException {
        if (!hasBegun() && response.getRequest().getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            // Even on a connection that is to close, since only chunks tell a broken result from a whole one.
            response.getHeaders().put(HttpHeader.TRANSFER_ENCODING, HttpHeaderValue.CHUNKED);
            // Otherwise nginx holds rows back.
            setHeader("X-Accel-Buffering", "no");
        }
        send(false);
    }

    void sendRest() throws IOException {
        send(true);
    }

    private void send(boolean last) throws IOException {
        Content.Sink.write(response, last, ByteBuffer.wrap(buf, 0, count));
        reset();
    }

    /** In place of all that was written. */
    void refuse(int status, SluiceException failure) throws IOException {
        reset();
        response.setStatus(status);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, JSON_TYPE);
        writeLine(describe(failure));
    }

    static Map<String, Object> describe(SluiceException failure) {
        Map<String, Object> error = new LinkedHashMap<>();
        error.put("sqlState", failure.code().sqlState());
        error.put("message", String.valueOf(failure.getMessage()));
        if (failure.queryId() != null) {
            error.put("queryId", failure.queryId());
        }
        return Map.of("error", error);
    }

    /** Never 502 or 503, after which proxies and clients send a write again. */
    static int statusOf(SluiceException failure) {
        return switch (failure.code()) {
            case LOGIN_REFUSED -> HttpStatus.UNAUTHORIZED_401;
            case ACCESS_DENIED, READ_ONLY -> HttpStatus.FORBIDDEN_403;
            case TOO_BUSY -> HttpStatus.TOO_MANY_REQUESTS_429;
            case SOURCE_UNAVAILABLE,
                    SOURCE_REFUSED,
                    DATA_LOST,
                    INVALID_CONFIGURATION,
                    CANCELLED,
                    AUDIT_FAILED,
                    DISK_FULL,
                    OUT_OF_MEMORY,
                    NO_SUCH_SESSION,
                    NO_SUCH_STATEMENT,
                    CURSOR_CLOSED,
                    OUTCOME_UNKNOWN,
                    INTERNAL -> HttpStatus.INTERNAL_SERVER_ERROR_500;
            default -> HttpStatus.BAD_REQUEST_400;
        };
    }
}
