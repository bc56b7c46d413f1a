package io.sluice.engine;

/** Who a session belongs to. */
public record Principal(String name) {
    public static final Principal ANONYMOUS = new Principal("anonymous");
}
