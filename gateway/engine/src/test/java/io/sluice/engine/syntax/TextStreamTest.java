package io.sluice.engine.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.syntax.generated.GrammarConstants;
import io.sluice.engine.syntax.generated.GrammarTokenManager;
import io.sluice.engine.syntax.generated.SimpleCharStream;
import io.sluice.engine.syntax.generated.Token;
import io.sluice.engine.syntax.generated.TokenMgrError;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class TextStreamTest {
    private static final String[] PIECES = {
        "select", "a", "1.", "e", " ", "\t", "\r", "\n", "'", "''", "\"", "--", "/*", "*/", "/*+", "<", "=", "é", "#",
        "$"
    };

    @Test
    void tokensAndTheirPlacesAreThoseOfTheGeneratedStream() {
        Random random = new Random(20270102);
        for (int round = 0; round < 5000; round++) {
            String sql = random.ints(1 + random.nextInt(12), 0, PIECES.length)
                    .mapToObj(index -> PIECES[index])
                    .collect(Collectors.joining());
            assertThat(tokens(new TextStream(sql))).as(sql).isEqualTo(tokens(new Generated(sql)));
        }
    }

    private static final class Generated extends SimpleCharStream {
        Generated(String sql) {
            super(new StringReader(sql), 1, 1, sql.length() + 1);
            setTabSize(1);
        }
    }

    private static List<Object> tokens(SimpleCharStream stream) {
        GrammarTokenManager lexer = new GrammarTokenManager(stream, GrammarConstants.DQID);
        List<Object> tokens = new ArrayList<>();
        try {
            Token token;
            do {
                token = lexer.getNextToken();
                tokens.add(List.of(token.image, token.beginLine, token.beginColumn, token.endLine, token.endColumn));
            } while (token.kind != GrammarConstants.EOF);
        } catch (TokenMgrError malformed) {
            tokens.add(malformed.getMessage());
        }
        return tokens;
    }
}
