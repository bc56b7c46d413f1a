package io.sluice.engine.syntax;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.syntax.generated.GrammarConstants;
import io.sluice.engine.syntax.generated.Token;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Calcite orders a chain of operators by precedence in quadratic time, and cannot be stopped while it does. Deep arrays and CASEs cost as much. */
final class ChainLimit {
    private static final int MAX_TOKENS = 40_000;
    private static final int MAX_OPEN = 1000;

    /** Unlike AND and OR, these are not flattened, so each is a level of the tree and planning time grows as their square. */
    private static final int MAX_ARITHMETIC = 5000;

    /** A tree of more tokens can fill the heap between two looks at it. */
    private static final long MAX_IN_ALL = Runtime.getRuntime().maxMemory() / 512;

    /** The lengths of the chains that the open parentheses, brackets and CASEs have interrupted. */
    private final IntArrayList outer = new IntArrayList();

    /** And the signs of arithmetic in them. */
    private final IntArrayList outerSigns = new IntArrayList();

    private int length;
    private int signs;
    private int inAll;
    private int brackets;
    private int arrayWords;

    void count(Token token) {
        if (++inAll > MAX_IN_ALL) {
            throw new SluiceException(
                    ErrorCode.OUT_OF_MEMORY,
                    "Planning the statement needs more memory than is free. Make it simpler, or give the gateway a larger heap");
        }
        switch (token.kind) {
            case GrammarConstants.LPAREN, GrammarConstants.LBRACKET, GrammarConstants.CASE -> {
                outer.push(length + 1);
                outerSigns.push(signs);
                length = 0;
                signs = 0;
            }
            case GrammarConstants.RPAREN, GrammarConstants.RBRACKET, GrammarConstants.END -> {
                length = outer.isEmpty() ? length : outer.popInt();
                signs = outerSigns.isEmpty() ? signs : outerSigns.popInt();
            }
            case GrammarConstants.COMMA, GrammarConstants.WHEN, GrammarConstants.SELECT -> {
                length = 0;
                signs = 0;
            }
            case GrammarConstants.AND, GrammarConstants.OR -> {
                length++;
                signs = 0;
            }
            case GrammarConstants.PLUS,
                    GrammarConstants.MINUS,
                    GrammarConstants.STAR,
                    GrammarConstants.SLASH,
                    GrammarConstants.PERCENT_REMAINDER,
                    GrammarConstants.CONCAT -> {
                length++;
                signs++;
            }
            default -> length++;
        }
        brackets += token.kind == GrammarConstants.LBRACKET ? 1 : token.kind == GrammarConstants.RBRACKET ? -1 : 0;
        arrayWords =
                token.kind == GrammarConstants.ARRAY || token.kind == GrammarConstants.MULTISET ? arrayWords + 1 : 0;
        if (Math.max(brackets, arrayWords) > Tokens.MAX_NESTING) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED, "Arrays can nest at most " + Tokens.MAX_NESTING + " deep");
        }
        if (outer.size() > MAX_OPEN) {
            throw new SluiceException(ErrorCode.LIMIT_EXCEEDED, "CASE can nest at most " + MAX_OPEN + " deep");
        }
        if (signs > MAX_ARITHMETIC) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A chain of operators can have at most " + MAX_ARITHMETIC
                            + " of + - * / % and ||. Put parts of it in parentheses");
        }
        if (length > MAX_TOKENS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A chain of operators can have at most " + MAX_TOKENS
                            + " words and signs outside parentheses. For many values, use IN");
        }
    }
}
