package io.sluice.auth.roles;

import io.sluice.engine.AccessPolicy.Name;
import io.sluice.engine.Restriction;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A grant, ready to be matched. */
final class Rule {
    final Grant grant;
    final @Nullable Restriction restriction;

    private final String schemas;
    private final String tables;
    private final Predicate<String> schemaPattern;
    private final Predicate<String> exactly;
    private final Predicate<String> inAnyCase;

    Rule(Grant grant) {
        this.grant = grant;
        String[] parts = (grant.tables().equals("*") ? "*.*" : grant.tables().replace("\"", "")).split("\\.", 2);
        schemas = parts[0];
        tables = parts[1];
        schemaPattern = glob(schemas, Pattern.CASE_INSENSITIVE);
        exactly = glob(tables, 0);
        inAnyCase = glob(tables, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        Restriction all = new Restriction(
                grant.rowFilter(),
                grant.columns(),
                Objects.requireNonNullElse(grant.masks(), Map.of()),
                namesOneTable());
        restriction = all.rowFilter() != null || all.hidesColumns() ? all : null;
    }

    private static Predicate<String> glob(String pattern, int flags) {
        return Pattern.compile(
                        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                        flags | Pattern.DOTALL)
                .asMatchPredicate();
    }

    boolean namesOneTable() {
        return !schemas.contains("*") && !tables.contains("*");
    }

    boolean coversSchema(String schema) {
        return grant.allow().contains(Action.SELECT) && schemaPattern.test(schema);
    }

    /** Topics can differ by letter case alone, so a right goes only to the name as it is written. */
    boolean allows(Name name) {
        return allows(Action.SELECT, name);
    }

    boolean allows(Action action, Name name) {
        return grant.allow().contains(action) && schemaPattern.test(name.schema()) && exactly.test(name.table());
    }

    /** Whether it has a restriction for the table, whatever it allows. */
    boolean narrows(Name name) {
        return restriction != null && schemaPattern.test(name.schema()) && inAnyCase.test(name.table());
    }

    /** A restriction holds in any letter case, so that a slip in the file hides too much and not too little. */
    boolean restricts(Name name) {
        return grant.allow().contains(Action.SELECT) && narrows(name);
    }
}
