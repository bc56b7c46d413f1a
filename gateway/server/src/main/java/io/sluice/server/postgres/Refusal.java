package io.sluice.server.postgres;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.server.session.Failures;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A failure as a PostgreSQL client is told of it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** As the engine counts columns. */
    private static final int TAB_WIDTH = 8;

    private static final Pattern PLACE =
            Pattern.compile("^(?:Syntax error at|At) line ([0-9]{1,9}), column ([0-9]{1,9}): ");

    /** The conditions that only this protocol has. */
    enum State {
        BAD_UTF8("22021"),
        BAD_TEXT_VALUE("22P02"),
        BAD_BINARY_VALUE("22P03"),
        IN_TRANSACTION("25001"),
        NO_TRANSACTION("25P01"),
        FAILED_TRANSACTION("25P02"),
        UNKNOWN_CURSOR("34000"),
        UNKNOWN_SAVEPOINT("3B001"),
        UNKNOWN_DATABASE("3D000"),
        DUPLICATE_CURSOR("42P03"),
        DUPLICATE_STATEMENT("42P05"),
        WRONG_STATE("55000"),
        SESSION_ENDED("57P01");

        final String code;

        State(String code) {
            this.code = code;
        }
    }

    final String sqlState;

    /** In characters from 1, or 0 for none. */
    final int position;

    final @Nullable String queryId;

    private Refusal(String sqlState, String message, int position, @Nullable String queryId) {
        super(message, null, false, false);
        this.queryId = queryId;
        this.sqlState = sqlState;
        this.position = position;
    }

    Refusal(State state, String message) {
        this(state.code, message, 0, null);
    }

    Refusal(ErrorCode code, String message) {
        this(code.sqlState(), message, 0, null);
    }

    Refusal adding(String sentence) {
        return new Refusal(
                sqlState, String.valueOf(getMessage()).replaceFirst("\\.$", "") + ". " + sentence, position, queryId);
    }

    Refusal inPlaceOf(Refusal original) {
        return new Refusal(sqlState, String.valueOf(getMessage()), position, original.queryId);
    }

    static Refusal violation(String message) {
        return new Refusal(ErrorCode.PROTOCOL_VIOLATION, message);
    }

    static Refusal syntax(String reason, String text, int index) {
        return new Refusal(
                ErrorCode.SYNTAX_ERROR.sqlState(), "Syntax error: " + reason, text.codePointCount(0, index) + 1, null);
    }

    static Refusal of(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        }
        SluiceException known = Failures.forUser(failure);
        return new Refusal(known.code().sqlState(), String.valueOf(known.getMessage()), 0, known.queryId());
    }

    /** Turns the line and column that the engine names in a query into a position in all that the client sent. */
    static Refusal of(SluiceException failure, Command.Query query) {
        String message = String.valueOf(failure.getMessage());
        Matcher place = PLACE.matcher(message);
        if (!place.find()) {
            return of(failure);
        }
        String sql = query.sql();
        Matcher lineEnds = Pattern.compile("\r\n?|\n").matcher(sql);
        int lineStart = 0;
        for (int line = Integer.parseInt(place.group(1)); line > 1 && lineEnds.find(); line--) {
            lineStart = lineEnds.end();
        }
        int index = lineStart;
        int wanted = Integer.parseInt(place.group(2));
        for (int column = 1; column < wanted && index < sql.length(); index++) {
            column += sql.charAt(index) == '\t' ? TAB_WIDTH - (column - 1) % TAB_WIDTH : 1;
        }
        return new Refusal(
                failure.code().sqlState(),
                message,
                query.charactersBefore() + sql.codePointCount(0, index) + 1,
                failure.queryId());
    }
}
