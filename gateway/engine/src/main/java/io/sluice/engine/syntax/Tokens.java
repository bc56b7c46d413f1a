package io.sluice.engine.syntax;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.syntax.generated.GrammarTokenManager;
import io.sluice.engine.syntax.generated.SimpleCharStream;
import io.sluice.engine.syntax.generated.Token;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lexer, which reads a reserved word as a name where its neighbours leave no doubt. The standard reserves many
 * ordinary field names, and making them non-reserved in the grammar would need unbounded lookahead.
 */
final class Tokens extends GrammarTokenManager {
    static final int MAX_NESTING = 100;

    private static final Set<String> FIELD_NAMES = words("""
            begin binary blob call character close collation column comment commit condition connect convert copy count
            current cursor cycle date datetime day days dec decimal define element empty end equals exec external
            filter first float free friday function get global grant group groups hold hour hours identity import
            indicator initial insert int integer language large local localtime log lower match matches max measure
            member merge method min minute minutes mod module monday month months national new next no none offset old
            one open ordinal out overlay parameter partition pattern per percent period portion position power precision
            prepare prev range rank reads real ref references release reset result return returns rollback row rows run
            running saturday scope search second seconds seek session_user show skip sql start static stream subset sum
            sunday system thursday time timestamp timezone_hour translation trigger tuesday uescape update upper
            user uuid value variant version wednesday weeks window year years
            """);

    private static final Set<String> BEFORE_OPERAND = words("""
            select distinct where and or not by on having qualify case when then else between like ilike from join
            in use , ( [ = <> != < <= > >= + - * / % ||
            """);

    private static final Set<String> AFTER_OPERAND = words("""
            from as where and or not in is between like ilike similar when then else end asc desc nulls group order
            having qualify limit offset fetch union intersect except join inner left right full cross natural on using
            rows range , ) [ ] = <> != < <= > >= + - * / % || :: ;
            """);

    /** Calls whose arguments include a unit or a type. */
    private static final Set<String> TAKES_KEYWORD = words("extract timestampadd timestampdiff convert");

    private static final Set<String> CASTS = words("cast try_cast safe_cast");

    /** The word before each open parenthesis. */
    private final Deque<String> calls = new ArrayDeque<>();

    private final ChainLimit chains = new ChainLimit();
    private String previous = "";
    private @Nullable Token next;

    Tokens(String sql) {
        super(new SimpleCharStream(new StringReader(sql), 1, 1, sql.length() + 1), DQID);
    }

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+"));
    }

    @Override
    public Token getNextToken() {
        Planning.checkCancelled();
        Token token = next != null ? next : super.getNextToken();
        Token following = token.kind == EOF ? token : super.getNextToken();
        next = following;
        String word = token.image.toLowerCase(Locale.ROOT);
        if (token.kind == LPAREN) {
            calls.push(previous);
            if (calls.size() > MAX_NESTING) {
                throw new SluiceException(
                        ErrorCode.LIMIT_EXCEEDED, "Parentheses can nest at most " + MAX_NESTING + " deep");
            }
        } else if (token.kind == RPAREN) {
            calls.poll();
        } else if (token.kind == PREFIXED_STRING_LITERAL && word.startsWith("n'")) {
            // All text is Unicode, while Calcite holds a national literal to Latin-1.
            token.kind = QUOTED_STRING;
            token.image = token.image.substring(1);
        } else if (isName(word, following)) {
            token.kind = IDENTIFIER;
            word = "name";
        }
        previous = word;
        chains.count(token);
        return token;
    }

    private boolean isName(String word, Token following) {
        if (previous.equals(".")) {
            return word.matches("[a-z][a-z0-9_]*");
        }
        if (!FIELD_NAMES.contains(word)) {
            return false;
        }
        if (following.kind == DOT) {
            return true;
        }
        String call = calls.isEmpty() ? "" : calls.element();
        if (previous.equals("as")) {
            return !CASTS.contains(call);
        }
        if (TAKES_KEYWORD.contains(call) && previous.equals(call.equals("convert") ? "," : "(")) {
            return false;
        }
        boolean startsFrame = previous.equals("(")
                && following.kind == BETWEEN
                && Set.of("rows", "range").contains(word);
        return !startsFrame
                && BEFORE_OPERAND.contains(previous)
                && (following.kind == EOF || AFTER_OPERAND.contains(following.image.toLowerCase(Locale.ROOT)));
    }
}
