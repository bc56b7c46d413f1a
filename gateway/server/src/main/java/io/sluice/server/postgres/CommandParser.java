package io.sluice.server.postgres;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.sluice.api.ErrorCode;
import io.sluice.jdbc.Writes;
import io.sluice.server.postgres.Lexer.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Cuts a message's text into statements, and reads those that are about the session. */
final class CommandParser {
    private static final int MAX_STATEMENTS = 10_000;
    private static final int MAX_WORD_LENGTH = 1024;
    private static final int MAX_VALUES = 100;
    private static final List<String> SHOWN_BY_ENGINE = List.of("SCHEMAS", "TABLES", "QUERIES", "WARNINGS", "CREATE");
    static final Command.Unsupported ONLY_FORWARD = new Command.Unsupported("A cursor can only move forward");

    private final String text;
    private final Lexer tokens;
    private int countedTo;
    private int characters;

    private CommandParser(String text) {
        this.text = text;
        this.tokens = new Lexer(text);
    }

    /** Never an empty list. */
    static List<Command> parse(String text) {
        CommandParser parser = new CommandParser(text);
        List<Command> commands = new ArrayList<>();
        while (parser.tokens.kind() != Kind.END) {
            if (!parser.accept(";")) {
                commands.add(parser.command());
                parser.require(parser.tokens.endsStatement());
            }
            if (commands.size() > MAX_STATEMENTS) {
                throw new Refusal(
                        ErrorCode.LIMIT_EXCEEDED, "A message can have at most " + MAX_STATEMENTS + " statements");
            }
        }
        return commands.isEmpty() ? List.of(new Command.Empty()) : commands;
    }

    private Command command() {
        int start = tokens.start();
        String verb = tokens.kind() == Kind.WORD ? tokens.value().toUpperCase(Locale.ROOT) : "";
        tokens.advance();
        return switch (verb) {
            case "BEGIN" -> {
                skipAny("WORK", "TRANSACTION");
                yield modes(readOnly -> new Command.Begin("BEGIN", readOnly.orElse(null)));
            }
            case "START" -> {
                require(accept("TRANSACTION"));
                yield modes(readOnly -> new Command.Begin("START TRANSACTION", readOnly.orElse(null)));
            }
            case "COMMIT", "END" -> end(true);
            case "ROLLBACK", "ABORT" -> end(false);
            case "SAVEPOINT" -> new Command.Savepoint(name());
            case "RELEASE" -> {
                skipAny("SAVEPOINT");
                yield new Command.Release(name());
            }
            case "SET" -> set();
            case "RESET" ->
                accept("ALL") ? new Command.ResetAll() : new Command.Set(setting(), List.of(), false, "RESET");
            case "SHOW" ->
                SHOWN_BY_ENGINE.stream().anyMatch(tokens::is)
                        ? query(start)
                        : new Command.Show(accept("ALL") ? null : setting());
            case "DECLARE" -> declare();
            case "FETCH", "MOVE" -> fetch(verb.equals("MOVE"));
            case "CLOSE" -> new Command.Close(accept("ALL") ? null : name());
            case "DEALLOCATE" -> {
                skipAny("PREPARE");
                yield new Command.Deallocate(accept("ALL") ? null : name());
            }
            case "DISCARD" -> discard();
            case "UNLISTEN" -> rest(new Command.Satisfied("UNLISTEN"));
            case "COPY", "LISTEN", "NOTIFY", "PREPARE", "EXECUTE" ->
                rest(new Command.Unsupported("The statement " + verb + " is not supported"));
            default -> Writes.isWrite(verb) ? new Command.Write(query(start)) : query(start);
        };
    }

    private Command.Query query(int start) {
        tokens.reset(start);
        require(!tokens.endsStatement());
        int end = start;
        while (!tokens.endsStatement()) {
            int before = tokens.start();
            // psqlODBC adds this to the query of a cursor.
            if (!accept("FOR", "READ", "ONLY") || !tokens.endsStatement()) {
                if (tokens.start() != before) {
                    tokens.reset(before);
                }
                end = tokens.end();
                tokens.advance();
            }
        }
        characters += text.codePointCount(countedTo, start);
        countedTo = start;
        return new Command.Query(text.substring(start, end), characters);
    }

    private Command rest(Command command) {
        while (!tokens.endsStatement()) {
            tokens.advance();
        }
        return command;
    }

    /** @param command is told whether the modes ask for READ ONLY or READ WRITE */
    private Command modes(Function<Optional<Boolean>, Command> command) {
        Optional<Boolean> readOnly = Optional.empty();
        while (!tokens.endsStatement()) {
            if (accept("ISOLATION", "LEVEL")) {
                if (tokens.is("SERIALIZABLE") || tokens.is("REPEATABLE")) {
                    return rest(new Command.Unsupported(ClientSettings.ONLY_READ_COMMITTED));
                }
                require(accept("READ", "COMMITTED") || accept("READ", "UNCOMMITTED"));
            } else if (accept("READ")) {
                readOnly = Optional.of(tokens.is("ONLY"));
                require(accept("ONLY") || accept("WRITE"));
            } else {
                require(accept("NOT", "DEFERRABLE") || accept("DEFERRABLE") || accept(","));
            }
        }
        return command.apply(readOnly);
    }

    private Command end(boolean commits) {
        skipAny("WORK", "TRANSACTION");
        if (!commits && accept("TO")) {
            skipAny("SAVEPOINT");
            return new Command.RollbackTo(name());
        }
        return new Command.End(commits, !accept("AND", "NO", "CHAIN") && accept("AND", "CHAIN"));
    }

    private Command set() {
        boolean lasts = accept("SESSION", "CHARACTERISTICS", "AS", "TRANSACTION");
        if (lasts || accept("TRANSACTION")) {
            String setting = lasts ? ClientSettings.DEFAULT_READ_ONLY : ClientSettings.READ_ONLY;
            return modes(readOnly -> readOnly.isEmpty()
                    ? new Command.Satisfied("SET")
                    : new Command.Set(setting, List.of(readOnly.get() ? "on" : "off"), !lasts, "SET"));
        }
        boolean isLocal = accept("LOCAL");
        if (!accept("SESSION", "AUTHORIZATION")) {
            skipAny("SESSION");
        } else {
            return new Command.Set("session_authorization", values(), isLocal, "SET");
        }
        String name;
        if (accept("TIME", "ZONE")) {
            return new Command.Set("timezone", accept("LOCAL") ? List.of() : zone(), isLocal, "SET");
        } else if (accept("NAMES")) {
            name = "client_encoding";
        } else if (accept("SCHEMA")) {
            name = "search_path";
        } else {
            name = setting();
            require(accept("=") || accept("TO") || name.equals("role"));
        }
        return new Command.Set(name, values(), isLocal, "SET");
    }

    /** An interval is an offset east of Greenwich, as the engine reads one. */
    private List<String> zone() {
        if (!accept("INTERVAL")) {
            return values();
        }
        List<String> offset = List.of(word());
        accept("HOUR", "TO", "MINUTE");
        return offset;
    }

    private List<String> values() {
        List<String> values = new ArrayList<>();
        if (!accept("DEFAULT")) {
            do {
                require(values.size() < MAX_VALUES);
                values.add(sign() + word());
            } while (accept(","));
        }
        return values;
    }

    private String setting() {
        if (accept("TIME", "ZONE")) {
            return "timezone";
        }
        if (accept("TRANSACTION", "ISOLATION", "LEVEL")) {
            return "transaction_isolation";
        }
        if (accept("SESSION", "AUTHORIZATION")) {
            return "session_authorization";
        }
        String name = name();
        return (accept(".") ? name + "." + name() : name).toLowerCase(Locale.ROOT);
    }

    private Command declare() {
        String name = name();
        boolean isBinary = false;
        while (!accept("CURSOR")) {
            isBinary |= tokens.is("BINARY");
            // psqlODBC asks for SCROLL where it may never go back, so only going back is refused.
            require(accept("BINARY")
                    || accept("INSENSITIVE")
                    || accept("ASENSITIVE")
                    || accept("NO", "SCROLL")
                    || accept("SCROLL"));
        }
        boolean isHeld = !accept("WITHOUT", "HOLD") && accept("WITH", "HOLD");
        require(accept("FOR"));
        return new Command.Declare(name, isBinary, isHeld, query(tokens.start()));
    }

    private Command fetch(boolean onlyMoves) {
        if (Stream.of("PRIOR", "BACKWARD", "LAST").anyMatch(tokens::is)) {
            return rest(ONLY_FORWARD);
        }
        boolean isFirst = accept("FIRST");
        boolean isAbsolute = isFirst || accept("ABSOLUTE");
        boolean takesOne = isAbsolute || accept("RELATIVE");
        skipAny("NEXT", "FORWARD");
        long count = accept("ALL") ? Long.MAX_VALUE : count();
        skipAny("FROM", "IN");
        String name = name();
        if (count < 0) {
            return ONLY_FORWARD;
        }
        return takesOne && count > 0
                ? new Command.Fetch(name, count - 1, 1, isAbsolute, onlyMoves)
                : new Command.Fetch(name, 0, count, isAbsolute, onlyMoves);
    }

    private long count() {
        String sign = sign();
        if (sign.isEmpty() && tokens.kind() != Kind.NUMBER) {
            return 1;
        }
        Long count = Longs.tryParse(tokens.value());
        require(count != null);
        tokens.advance();
        return (sign.equals("-") ? -1 : 1) * Objects.requireNonNull(count);
    }

    private Command discard() {
        if (accept("ALL")) {
            return new Command.DiscardAll();
        }
        require(Stream.of("PLANS", "SEQUENCES", "TEMP", "TEMPORARY").anyMatch(tokens::is));
        return new Command.Satisfied(
                "DISCARD " + word().toUpperCase(Locale.ROOT).replace("TEMPORARY", "TEMP"));
    }

    private String sign() {
        return accept("-") ? "-" : accept("+") ? "+" : "";
    }

    private String name() {
        Kind kind = tokens.kind();
        require(kind == Kind.WORD || kind == Kind.QUOTED_NAME);
        return kind == Kind.WORD ? Ascii.toLowerCase(word()) : word();
    }

    private String word() {
        require(tokens.kind() != Kind.SYMBOL && tokens.kind() != Kind.UNCLOSED && tokens.kind() != Kind.END);
        if (tokens.end() - tokens.start() > MAX_WORD_LENGTH) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED, "A name or setting can have at most " + MAX_WORD_LENGTH + " characters");
        }
        String word = tokens.value();
        tokens.advance();
        return word;
    }

    private void skipAny(String... words) {
        if (Stream.of(words).anyMatch(tokens::is)) {
            tokens.advance();
        }
    }

    /** Takes all of these words, or none. */
    @CanIgnoreReturnValue
    private boolean accept(String... words) {
        int start = tokens.start();
        for (String word : words) {
            if (!tokens.is(word)) {
                if (tokens.start() != start) {
                    tokens.reset(start);
                }
                return false;
            }
            tokens.advance();
        }
        return true;
    }

    private void require(boolean holds) {
        if (!holds) {
            String token = Ascii.truncate(text.substring(tokens.start(), tokens.end()), 40, "...");
            throw Refusal.syntax(
                    tokens.endsStatement() ? "the statement ends too soon" : "'" + token + "' is not expected here",
                    text,
                    tokens.start());
        }
    }
}
