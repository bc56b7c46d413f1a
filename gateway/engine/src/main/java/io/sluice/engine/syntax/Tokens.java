package io.sluice.engine.syntax;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.type.DataType;
import io.sluice.engine.execution.Planning;
import io.sluice.engine.syntax.generated.GrammarConstants;
import io.sluice.engine.syntax.generated.GrammarTokenManager;
import io.sluice.engine.syntax.generated.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The lexer, which reads a reserved word as a name where its neighbours leave no doubt. The standard reserves many
 * ordinary field names, and making them non-reserved in the grammar would need unbounded lookahead.
 */
final class Tokens extends GrammarTokenManager {
    static final int MAX_NESTING = 100;
    private static final int MAX_NUMBER_LENGTH = 2 * DataType.MAX_DECIMAL_PRECISION;
    private static final Pattern LONG_EXPONENT = Pattern.compile("[eE][+-]?0*+[0-9]{5}");

    private static final Set<Integer> NAMES = Set.of(IDENTIFIER, QUOTED_IDENTIFIER, BACK_QUOTED_IDENTIFIER);
    private static final Set<Integer> LITERALS =
            Set.of(QUOTED_STRING, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL);

    /** The word before each open parenthesis. */
    private final Deque<String> calls = new ArrayDeque<>();

    /** Whether each open brace was dropped. */
    private final Deque<Boolean> braces = new ArrayDeque<>();

    /** The depths of parentheses at which a SELECT has had no FROM yet. */
    private final BitSet lacksFrom = new BitSet();

    private final PostgresTokens postgres = new PostgresTokens(super::getNextToken);
    private final ChainLimit chains = new ChainLimit();
    private final List<Token> ahead = new ArrayList<>();
    private String previous = "";
    private String beforePrevious = "";
    private int previousKind = EOF;

    /** The word before the parenthesis that was closed last. */
    private String closedCall = "";

    Tokens(String sql) {
        super(new TextStream(sql), DQID);
    }

    List<Integer> parameterIndexes() {
        return postgres.parameterIndexes();
    }

    @Override
    public Token getNextToken() {
        Planning.checkCancelled();
        supplyFrom(peek(0));
        Token token = peek(0);
        ahead.remove(0);
        String word = token.image.toLowerCase(Locale.ROOT);
        if (token.kind == LPAREN) {
            calls.push(previous);
            if (calls.size() > MAX_NESTING) {
                throw new SluiceException(
                        ErrorCode.LIMIT_EXCEEDED, "Parentheses can nest at most " + MAX_NESTING + " deep");
            }
        } else if (token.kind == RPAREN) {
            closedCall = Objects.requireNonNullElse(calls.poll(), "");
        } else if (token.kind == PREFIXED_STRING_LITERAL && word.startsWith("n'")) {
            // All text is Unicode, while Calcite holds a national literal to Latin-1.
            token.kind = QUOTED_STRING;
            token.image = token.image.substring(1);
        } else if (token.kind == LAMBDA) {
            token.kind = JSON_TEXT_ARROW;
        } else if (token.kind == STREAM
                && previous.equals("select")
                && !beforePrevious.equals("select")
                && startsSelectList()) {
            // What follows is read as it would be right after SELECT.
            word = "select";
        } else if (startsLiteral(word)) {
            token.kind = TYPE_OF_LITERAL;
        } else if (token.kind != IDENTIFIER && isWord(word) && isName(word)) {
            token.kind = IDENTIFIER;
            word = "name";
        }
        beforePrevious = previous;
        previous = word;
        chains.count(token);
        checkDigits(token);
        previousKind = token.kind;
        return token;
    }

    /** Calcite reads digits in quadratic time, and writes out an exponent. */
    private void checkDigits(Token token) {
        boolean isNumber =
                switch (token.kind) {
                    case GrammarConstants.UNSIGNED_INTEGER_LITERAL,
                            GrammarConstants.DECIMAL_NUMERIC_LITERAL,
                            GrammarConstants.APPROX_NUMERIC_LITERAL -> true;
                    default -> previousKind == GrammarConstants.DECIMAL && token.image.endsWith("'");
                };
        if (isNumber
                && (token.image.length() > MAX_NUMBER_LENGTH
                        || LONG_EXPONENT.matcher(token.image).find())) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_RANGE, "A number can have at most " + DataType.MAX_DECIMAL_PRECISION + " digits");
        }
    }

    /** The grammar takes WHERE only after FROM, so a query without one gets a table of one row. */
    private void supplyFrom(Token token) {
        if (previous.equals(".") || previous.equals("as")) {
            return;
        }
        if (token.kind == WHERE && lacksFrom.get(calls.size())) {
            ahead.addAll(0, of("FROM (VALUES 0)", token));
            lacksFrom.clear(calls.size());
        } else if (token.kind == SELECT
                || token.kind == RPAREN
                || (token.kind == FROM && !previous.equals("distinct"))) {
            lacksFrom.set(calls.size(), token.kind == SELECT);
        }
    }

    /** The tokens of some SQL, as if they stood where another token does. */
    static List<Token> of(String sql, Token place) {
        Tokens words = new Tokens(sql);
        List<Token> tokens = new ArrayList<>();
        for (Token word = words.peek(0); word.kind != EOF; word = words.peek(tokens.size())) {
            word.beginLine = place.beginLine;
            word.endLine = place.beginLine;
            word.beginColumn = place.beginColumn;
            word.endColumn = place.beginColumn;
            tokens.add(word);
        }
        return tokens;
    }

    private Token peek(int distance) {
        while (ahead.size() <= distance) {
            read(postgres.next());
        }
        return ahead.get(distance);
    }

    /** JDBC's escapes for outer joins, ESCAPE, LIMIT and some functions are plain SQL once their braces are gone. */
    private void read(Token token) {
        if (token.kind == LBRACE_FN) {
            Token word = postgres.next();
            boolean isDropped = Words.PLAIN_IN_ESCAPE.contains(word.image.toLowerCase(Locale.ROOT));
            braces.push(isDropped);
            if (!isDropped) {
                ahead.add(token);
            }
            read(word);
            return;
        }
        if (token.kind == LBRACE) {
            Token word = postgres.next();
            boolean isJoin = word.image.equalsIgnoreCase("oj");
            boolean isDropped = isJoin || word.kind == ESCAPE || word.kind == LIMIT;
            braces.push(isDropped);
            if (!isDropped) {
                ahead.add(token);
            }
            if (!isJoin) {
                ahead.add(word);
            }
            return;
        }
        if (token.kind == QUOTE || token.kind == DOUBLE_QUOTE) {
            // The parser looks ahead, and would blame an earlier token.
            throw StatementParser.syntaxError(token.beginLine, token.beginColumn, "this quote is never closed", null);
        }
        if (token.kind == EOF && braces.contains(true)) {
            throw StatementParser.syntaxError(token.beginLine, token.beginColumn, "a brace is never closed", null);
        }
        if (token.image.startsWith("{")) {
            braces.push(false);
        }
        if (token.kind != RBRACE || braces.isEmpty() || !braces.pop()) {
            ahead.add(token);
        }
    }

    /** The end of the statement reads as a semicolon. */
    private String wordAhead(int distance) {
        return peek(distance).kind == EOF ? ";" : peek(distance).image.toLowerCase(Locale.ROOT);
    }

    private static boolean isWord(String word) {
        return !word.isEmpty() && Character.isLetter(word.charAt(0)) && word.indexOf('\'') < 0;
    }

    private boolean startsLiteral(String word) {
        return (word.equals("timestamptz") || word.equals("interval"))
                && peek(0).kind == QUOTED_STRING
                && !Words.UNITS.contains(wordAhead(1));
    }

    /** Whether the next words begin a select list, and so do not go on with a column that is named {@code stream}. */
    private boolean startsSelectList() {
        String next = wordAhead(0);
        return switch (next) {
            case "*" -> Set.of("from", ",", ";").contains(wordAhead(1));
            case "not" ->
                !Set.of("in", "between", "like", "ilike", "similar", "rlike").contains(wordAhead(1));
            case "at" -> !wordAhead(1).equals("time");
            case ".", "rlike", "collate" -> false;
            default -> !Words.AFTER_OPERAND.contains(next) || Words.FIELD_NAMES.contains(next);
        };
    }

    private boolean isName(String word) {
        String next = wordAhead(0);
        String call = calls.isEmpty() ? "" : calls.element();
        if (previous.equals(".")
                || (next.equals("(")
                        && Words.PLAIN_FUNCTIONS.contains(word)
                        && Words.BEFORE_OPERAND.contains(previous))) {
            return true;
        }
        if (previous.equals("::") || (previous.equals("as") && Words.CASTS.contains(call))) {
            return word.equals("json") || (word.equals("interval") && !Words.UNITS.contains(next));
        }
        if (previous.equals("as") && Words.AFTER_ALIAS.contains(next) && !word.equals("from")) {
            return true;
        }
        if (!Words.FIELD_NAMES.contains(word)
                || (Words.TAKES_KEYWORD.contains(call) && previous.equals(call.equals("convert") ? "," : "("))) {
            return false;
        }
        return next.equals(".")
                || (previous.equals("set") && next.equals("="))
                || previous.equals("as")
                || (previous.equals("interval") && Words.UNITS.contains(next) && !Words.UNITS.contains(word))
                || (Words.BEFORE_OPERAND.contains(previous) ? isOperand(word, next) : isAlias(word, next, call));
    }

    private boolean isOperand(String word, String next) {
        boolean startsSyntax =
                switch (word) {
                    case "rows", "range", "groups" -> previous.equals("(") && next.equals("between");
                    case "interval" -> (next.equals("-") || next.equals("+")) && Words.UNITS.contains(wordAhead(2));
                    case "left", "right" -> next.equals("join");
                    case "values", "table" ->
                        !Words.AFTER_OPERAND.contains(next) || (next.equals("-") && !previous.equals("select"));
                    case "empty" -> calls.contains("json_value") || calls.contains("json_query");
                    case "time" -> previous.equals("with");
                    default -> false;
                };
        boolean hasAlias = (NAMES.contains(peek(0).kind) || isWord(next))
                && Set.of(",", "from").contains(wordAhead(1))
                && !Set.of("by", "is", "not").contains(next)
                && !Set.of("limit", "offset", "interval", "order", "group").contains(word);
        return !startsSyntax
                && (Words.AFTER_OPERAND.contains(next)
                        || (hasAlias && !Set.of("*", "(").contains(previous))
                        || (NAMES.contains(peek(0).kind)
                                && Set.of("from", "join").contains(previous)));
    }

    /** A word between an operand and what follows an alias. */
    private boolean isAlias(String word, String next, String call) {
        boolean afterKeyword = previous.equals("end") || (Words.UNITS.contains(previous) && !word.equals("to"));
        boolean afterCall =
                previousKind == RPAREN && !Words.BEFORE_OPERAND.contains(closedCall) && !closedCall.equals("interval");
        boolean afterOperand =
                NAMES.contains(previousKind) || LITERALS.contains(previousKind) || previousKind == RPAREN;
        boolean isUnit = Words.UNITS.contains(word)
                && !afterKeyword
                && !afterCall
                && !(NAMES.contains(previousKind)
                        && !Set.of("interval", "-", "+", ".").contains(beforePrevious));
        return (afterOperand || afterKeyword)
                && Words.AFTER_ALIAS.contains(next)
                && !isUnit
                && !Words.CONTINUE_OPERAND.contains(word)
                && !Set.of("row", "json_object").contains(call)
                && !Set.of("left", "right").contains(word);
    }
}
