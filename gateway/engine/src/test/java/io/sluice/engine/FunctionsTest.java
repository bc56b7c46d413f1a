package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.dialect.Operators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Every function that a query can call is in the reference, and in a transcript. */
class FunctionsTest {
    @Test
    void theReferenceHasEveryFunction() throws IOException {
        assertThat(missingFrom(Files.readString(Path.of("../../docs/sql.md")), "`"))
                .isEmpty();
    }

    @Test
    void aTranscriptCallsEveryFunction() throws IOException {
        StringBuilder transcripts = new StringBuilder();
        for (Path file : TranscriptTest.transcripts()) {
            transcripts.append(Files.readString(file));
        }
        assertThat(missingFrom(transcripts.toString(), "[ (]")).isEmpty();
    }

    private static List<String> missingFrom(String text, String before) {
        return Operators.functionNames().stream()
                .filter(name ->
                        !Pattern.compile(before + name + "\\b").matcher(text).find())
                .toList();
    }
}
