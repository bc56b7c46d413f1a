package io.sluice.engine.syntax;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class LongTokenTest {
    @Test
    void anErrorQuotesOnlyTheEndsOfAToken() {
        assertThatThrownBy(() -> StatementParser.parse("SELECT 1 AS " + "a".repeat(100_000)))
                .message()
                .hasSizeLessThan(500)
                .endsWith("1024 characters");
    }
}
