package io.sluice.engine.syntax;

import static io.sluice.engine.syntax.generated.GrammarConstants.ALTER;
import static io.sluice.engine.syntax.generated.GrammarConstants.DELETE;
import static io.sluice.engine.syntax.generated.GrammarConstants.DOT;
import static io.sluice.engine.syntax.generated.GrammarConstants.EOF;
import static io.sluice.engine.syntax.generated.GrammarConstants.INSERT;
import static io.sluice.engine.syntax.generated.GrammarConstants.INTO;
import static io.sluice.engine.syntax.generated.GrammarConstants.MERGE;
import static io.sluice.engine.syntax.generated.GrammarConstants.MINUS;
import static io.sluice.engine.syntax.generated.GrammarConstants.SEMICOLON;
import static io.sluice.engine.syntax.generated.GrammarConstants.TRUNCATE;
import static io.sluice.engine.syntax.generated.GrammarConstants.UPDATE;
import static io.sluice.engine.syntax.generated.GrammarConstants.UPSERT;

import com.google.common.base.Splitter;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.dialect.Conformance;
import io.sluice.engine.syntax.generated.Grammar;
import io.sluice.engine.syntax.generated.GrammarConstants;
import io.sluice.engine.syntax.generated.ParseException;
import io.sluice.engine.syntax.generated.Token;
import io.sluice.engine.syntax.generated.TokenMgrError;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses one statement, and says in a sentence where it is wrong. */
public final class StatementParser {
    public static final int MAX_LENGTH = 4_000_000;

    private static final int MAX_NAME_LENGTH = 1024;
    private static final int REASON_END = 200;
    private static final Set<Integer> WRITES = Set.of(INSERT, UPSERT, UPDATE, DELETE);
    private static final Map<Integer, String> INSTEAD = Map.of(
            MERGE, "Use UPSERT, or UPDATE and INSERT",
            ALTER, "DROP the definition, which keeps the data, and CREATE it anew",
            TRUNCATE, "Use DELETE",
            INTO, "Use CREATE TABLE ... AS SELECT");

    private StatementParser() {}

    public static Statement parse(String sql) {
        if (sql.length() > MAX_LENGTH) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "A statement can have at most " + MAX_LENGTH + " characters");
        }
        if (sql.isBlank()) {
            throw new SluiceException(ErrorCode.SYNTAX_ERROR, "The statement is empty");
        }
        Tokens tokens = new Tokens(sql);
        Grammar grammar = new Grammar(tokens);
        grammar.setOriginalSql(sql);
        grammar.setQuotedCasing(Casing.UNCHANGED);
        grammar.setUnquotedCasing(Casing.UNCHANGED);
        grammar.setIdentifierMaxLength(MAX_NAME_LENGTH);
        grammar.setConformance(Conformance.INSTANCE);
        try {
            Statement statement = grammar.SluiceStatement();
            return numbered(statement, tokens.parameterIndexes());
        } catch (ParseException e) {
            throw unexpected(e);
        } catch (TokenMgrError e) {
            SqlParserPos position = grammar.normalizeException(e).getPos();
            throw syntaxError(position.getLineNum(), position.getColumnNum(), "this is not SQL, or is left open", e);
        } catch (CalciteContextException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw syntaxError(e.getPosLine(), e.getPosColumn(), String.valueOf(cause.getMessage()), e);
        } catch (CalciteException e) {
            throw new SluiceException(ErrorCode.SYNTAX_ERROR, "Syntax error: " + e.getMessage(), e);
        }
    }

    /** Looks only at the first word. */
    public static boolean writesRows(String sql) {
        try {
            return WRITES.contains(new Tokens(sql).getNextToken().kind);
        } catch (TokenMgrError | SluiceException notSql) {
            return false;
        }
    }

    private static Statement numbered(Statement statement, List<Integer> indexes) {
        if (statement instanceof Statement.Write write) {
            return new Statement.Write(write.syntax(), write.isExplained(), indexes);
        }
        if (statement instanceof Statement.Explain explain) {
            return new Statement.Explain(new Statement.Select(explain.select().query(), indexes), explain.form());
        }
        return statement instanceof Statement.Select select ? new Statement.Select(select.query(), indexes) : statement;
    }

    /** The words that the grammar reserves beyond those of SQL-92. */
    public static List<String> reservedWords() {
        String tokens = new Grammar(new Tokens("")).getMetadata().getJdbcKeywords();
        return Splitter.on(',')
                .splitToStream(tokens)
                .filter(token -> token.matches("\\w+"))
                .toList();
    }

    public static boolean isReserved(String word) {
        return new Grammar(new Tokens("")).getMetadata().isReservedWord(word.toUpperCase(Locale.ROOT));
    }

    private static SluiceException unexpected(ParseException e) {
        if (e.currentToken == null) {
            return new SluiceException(ErrorCode.SYNTAX_ERROR, "Syntax error: " + e.getMessage(), e);
        }
        Token token = e.currentToken.next;
        if (INSTEAD.containsKey(token.kind) && (e.currentToken.image == null || token.kind == INTO)) {
            return new SluiceException(
                    ErrorCode.NOT_SUPPORTED,
                    token.image.toUpperCase(Locale.ROOT) + " is not supported. " + INSTEAD.get(token.kind));
        }
        return syntaxError(token.beginLine, token.beginColumn, describe(e, token), e);
    }

    private static String describe(ParseException e, Token token) {
        if (token.kind == EOF) {
            return "the statement ends too soon";
        }
        if (e.currentToken.kind == SEMICOLON) {
            return "send one statement at a time";
        }
        if (WRITES.contains(token.kind) && e.currentToken.kind == GrammarConstants.RPAREN) {
            return "a write cannot follow WITH. Put WITH before the SELECT that needs it";
        }
        String unexpected = "'" + token.image + "' is not expected here";
        boolean touches = token.beginColumn == e.currentToken.endColumn + 1;
        if (touches && (token.kind == MINUS || token.kind == DOT || token.image.matches("\\.[0-9]+"))) {
            return unexpected
                    + ". Put a name that has dots or dashes in double quotes, as in kafka.\"shop.order-lines\"";
        }
        boolean nameFits = Arrays.stream(e.expectedTokenSequences)
                .anyMatch(sequence -> sequence.length == 1 && sequence[0] == GrammarConstants.IDENTIFIER);
        return nameFits && Character.isLetter(token.image.charAt(0)) && token.kind != GrammarConstants.IDENTIFIER
                ? unexpected + ". If it is a name, write it as \"" + token.image + "\""
                : unexpected;
    }

    /** A reason can quote a token of megabytes, and says what is wrong with it before or after. */
    private static String shortened(String reason) {
        return reason.length() <= 2 * REASON_END
                ? reason
                : reason.substring(0, REASON_END) + "..." + reason.substring(reason.length() - REASON_END);
    }

    static SluiceException syntaxError(int line, int column, String reason, @Nullable Throwable cause) {
        return new SluiceException(
                ErrorCode.SYNTAX_ERROR,
                "Syntax error at line " + line + ", column " + column + ": " + shortened(reason),
                cause);
    }
}
