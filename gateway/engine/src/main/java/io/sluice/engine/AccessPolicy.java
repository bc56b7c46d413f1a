package io.sluice.engine;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Decides what each user may see and do. A table that a user may not read does not exist for them. */
public interface AccessPolicy {
    AccessPolicy ALLOW_ALL = new AccessPolicy() {
        @Override
        public boolean maySeeSchema(Principal principal, String schema) {
            return true;
        }

        @Override
        public List<Permit> permits(Principal principal, Resource table) {
            return List.of(Permit.FULL);
        }

        @Override
        public boolean allows(Principal principal, Right right, Resource table) {
            return true;
        }

        @Override
        public boolean isAdministrator(Principal principal) {
            return true;
        }
    };

    /** A table or a view, with its exact name. */
    record Name(String schema, String table) {}

    /**
     * A table or a view that a user asks for.
     *
     * @param isMapping whether the configuration declares it as a table over stored data
     * @param sameData every other name that gives its data, or for a view the data that it reads. Calls no source.
     * @param readers the other views that read any of that
     */
    record Resource(
            Name name, boolean isMapping, boolean isView, Supplier<Set<Name>> sameData, Supplier<Set<Name>> readers) {}

    boolean maySeeSchema(Principal principal, String schema);

    /** The user sees what any of these shows, so nothing if there is none. */
    List<Permit> permits(Principal principal, Resource table);

    /** A right covers all rows and columns, so nobody has one on a table of which they may see only a part. */
    default boolean allows(Principal principal, Right right, Resource table) {
        return false;
    }

    /** Whether the user sees everyone's queries and sessions, may kill them, and sees the stores' system tables whole. */
    boolean isAdministrator(Principal principal);

    default boolean mayManageQueriesOf(Principal principal, Principal owner) {
        return principal.name().equals(owner.name()) || isAdministrator(principal);
    }

    /** Asked at each new session and query. */
    default UserLimits limitsOf(Principal principal) {
        return UserLimits.NONE;
    }
}
