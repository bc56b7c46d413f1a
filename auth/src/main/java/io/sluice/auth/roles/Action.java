package io.sluice.auth.roles;

/** What a grant allows. */
public enum Action {
    SELECT,
    INSERT,
    UPDATE,
    DELETE,
    DDL,
    ADMIN
}
