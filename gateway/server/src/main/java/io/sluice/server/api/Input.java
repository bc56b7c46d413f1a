package io.sluice.server.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.server.http.RequestBody;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Fields;

/** What a request brings: the options in its URL, and its body. Anything unknown in either is refused by name. */
final class Input {
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(100)
                            .maxTokenCount(1_000_000)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final Request request;
    private final Fields options = new Fields(true);

    Input(Request request, List<String> knownOptions) {
        this.request = request;
        try {
            options.addAll(Request.extractQueryParameters(request));
        } catch (RuntimeException malformed) {
            throw invalid("The URL's options are not percent-encoded UTF-8");
        }
        for (Fields.Field option : options) {
            if (!knownOptions.contains(option.getName())) {
                throw invalid("Unknown option " + option.getName() + ". The options here are " + knownOptions + ".");
            }
            if (option.getValues().size() > 1) {
                throw invalid("The option " + option.getName() + " is given twice");
            }
        }
    }

    static SluiceException invalid(String message) {
        return new SluiceException(ErrorCode.PROTOCOL_VIOLATION, message);
    }

    Optional<String> option(String name) {
        return Optional.ofNullable(options.getValue(name));
    }

    String required(String name) {
        return option(name).orElseThrow(() -> invalid("The URL needs the option " + name));
    }

    boolean isJson() {
        String type = request.getHeaders().get(HttpHeader.CONTENT_TYPE);
        return type != null && MimeTypes.getBaseType(type) == MimeTypes.Type.APPLICATION_JSON;
    }

    RequestBody readBody() throws IOException {
        RequestBody body = RequestBody.read(request);
        if (body.refusal() != null) {
            throw body.refusal();
        }
        return body;
    }

    static String text(RequestBody body) {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(body.bytes()))
                    .toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException malformed) {
            throw invalid("The body is not UTF-8");
        }
    }

    static <T> T json(RequestBody body, Class<T> type) throws IOException {
        try {
            return Optional.ofNullable(JSON.readValue(body.bytes(), type))
                    .orElseThrow(() -> invalid("The body must be a JSON object"));
        } catch (UnrecognizedPropertyException unknown) {
            throw invalid("Unknown key " + unknown.getPropertyName() + ". The keys here are "
                    + unknown.getKnownPropertyIds() + ".");
        } catch (JsonMappingException mismatch) {
            throw invalid(
                    mismatch.getPath().isEmpty()
                            ? "The body must be one JSON object"
                            : "The value of " + mismatch.getPath().get(0).getFieldName()
                                    + " is malformed, too large, or of the wrong type");
        } catch (JsonProcessingException malformed) {
            throw invalid("The body is not valid JSON: " + malformed.getOriginalMessage());
        }
    }
}
