package io.sluice.engine.function;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.Ascii;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** JSON and JSONS, as EFAK has them. A value keeps its spelling, so no digit is lost. */
public final class JsonText {
    private static final JsonFactory FACTORY = new JsonFactory();

    private interface Reading {
        @Nullable String from(JsonParser parser) throws IOException;
    }

    private JsonText() {}

    /** A top-level field as text, or NULL if there is none. */
    public static @Nullable String field(String json, String name) {
        return read(json, parser -> field(parser, json, name));
    }

    /** For an array of objects, an array of objects that have only this field, as text. */
    public static @Nullable String fieldOfEach(String json, String name) {
        return read(json, parser -> {
            if (parser.currentToken() != JsonToken.START_ARRAY) {
                parser.skipChildren();
                return null;
            }
            StringWriter result = new StringWriter();
            try (JsonGenerator generator = FACTORY.createGenerator(result)) {
                generator.writeStartArray();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    generator.writeStartObject();
                    generator.writeStringField(name, field(parser, json, name));
                    generator.writeEndObject();
                }
                generator.writeEndArray();
            }
            return result.toString();
        });
    }

    private static @Nullable String read(String json, Reading reading) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            parser.nextToken();
            String result = reading.from(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "More follows the value");
            }
            return result;
        } catch (IOException e) {
            throw new SluiceException(
                    ErrorCode.INVALID_ARGUMENT, "'" + Ascii.truncate(json, 100, "...") + "' is not valid JSON", e);
        }
    }

    private static @Nullable String field(JsonParser parser, String json, String name) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return null;
        }
        String value = null;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            if (!key.equals(name)) {
                parser.skipChildren();
            } else if (token.isStructStart()) {
                int start = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren();
                value = json.substring(start, (int) parser.currentLocation().getCharOffset());
            } else {
                value = token == JsonToken.VALUE_NULL ? null : parser.getText();
            }
        }
        return value;
    }
}
