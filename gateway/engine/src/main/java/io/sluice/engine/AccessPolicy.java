package io.sluice.engine;

/** Decides what each user may see and do. A table that a user may not read does not exist for them. */
public interface AccessPolicy {
    AccessPolicy ALLOW_ALL = new AccessPolicy() {
        @Override
        public boolean mayRead(Principal principal, String schema, String table) {
            return true;
        }

        @Override
        public boolean mayManageQueriesOf(Principal principal, Principal owner) {
            return true;
        }
    };

    boolean mayRead(Principal principal, String schema, String table);

    /** Whether the user sees the owner's queries in {@code system.queries}, and may kill them. */
    boolean mayManageQueriesOf(Principal principal, Principal owner);
}
