package io.sluice.server.monitor;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;

/** A value that prints as one line of ASCII, so that a user's text stays text whichever logger gets it. */
record Json(@JsonValue Object value) {
    private static final class Lazy {
        static final ObjectWriter WRITER = new JsonMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);
    }

    @Override
    public String toString() {
        try {
            return Lazy.WRITER.writeValueAsString(value);
        } catch (JsonProcessingException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
