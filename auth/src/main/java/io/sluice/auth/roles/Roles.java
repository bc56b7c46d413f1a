package io.sluice.auth.roles;

import io.sluice.engine.AccessPolicy;
import io.sluice.engine.AccessPolicy.Resource;
import io.sluice.engine.Permit;
import io.sluice.engine.Principal;
import io.sluice.engine.Right;
import io.sluice.engine.UserLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The roles in force. Within a role every grant's restrictions hold, and a user sees what any of their roles shows. */
public final class Roles implements AccessPolicy {
    private record Compiled(Role role, List<Rule> rules) {}

    private volatile List<Compiled> roles;

    public Roles(Map<String, Role> roles) {
        this.roles = compile(roles);
    }

    /** Holds from each user's next statement. */
    public void replace(Map<String, Role> changed) {
        roles = compile(changed);
    }

    private static List<Compiled> compile(Map<String, Role> roles) {
        return roles.values().stream()
                .map(role ->
                        new Compiled(role, role.grants().stream().map(Rule::new).toList()))
                .toList();
    }

    public List<Role> of(Principal principal) {
        return compiled(principal).map(Compiled::role).toList();
    }

    private Stream<Compiled> compiled(Principal principal) {
        return roles.stream().filter(compiled -> compiled.role.includes(principal));
    }

    @Override
    public boolean maySeeSchema(Principal principal, String schema) {
        return compiled(principal).flatMap(role -> role.rules.stream()).anyMatch(rule -> rule.coversSchema(schema));
    }

    @Override
    public List<Permit> permits(Principal principal, Resource table) {
        List<Permit> permits = new ArrayList<>();
        for (Compiled role : roles) {
            if (role.role.includes(principal) && allows(role.rules, table)) {
                permits.add(new Permit(role.rules.stream()
                        .filter(rule -> rule.restricts(table.name()))
                        .map(rule -> Objects.requireNonNull(rule.restriction))
                        .toList()));
            }
        }
        return permits;
    }

    @Override
    public boolean allows(Principal principal, Right right, Resource table) {
        Action action = Action.valueOf(right.name());
        return compiled(principal)
                .anyMatch(role -> role.rules.stream().anyMatch(rule -> rule.allows(action, table.name()))
                        && role.rules.stream()
                                .noneMatch(rule -> rule.narrows(table.name())
                                        || (rule.restriction != null
                                                && table.sameData().get().stream()
                                                        .anyMatch(rule::narrows))));
    }

    /** A pattern does not reach data that the role restricts under another name. Naming the table does. */
    private static boolean allows(List<Rule> rules, Resource table) {
        boolean byPattern = false;
        for (Rule rule : rules) {
            if (rule.allows(table.name())) {
                if (rule.namesOneTable()) {
                    return true;
                }
                byPattern = true;
            }
        }
        return byPattern && rules.stream().noneMatch(rule -> isEvaded(rule, table));
    }

    private static boolean isEvaded(Rule rule, Resource table) {
        if (rule.restriction == null) {
            return false;
        }
        if (!rule.restricts(table.name())) {
            return Stream.of(table.sameData(), table.readers())
                    .flatMap(names -> names.get().stream())
                    .anyMatch(rule::restricts);
        }
        // A view can rename any column, and a stored table can have other columns than its mapping.
        return (table.isView() || (!table.isMapping() && rule.restriction.hidesColumns()))
                && table.sameData().get().stream().anyMatch(rule::restricts);
    }

    @Override
    public boolean isAdministrator(Principal principal) {
        return compiled(principal)
                .flatMap(role -> role.rules.stream())
                .anyMatch(rule -> rule.grant.allow().contains(Action.ADMIN));
    }

    @Override
    public UserLimits limitsOf(Principal principal) {
        return RoleLimits.combine(of(principal));
    }
}
