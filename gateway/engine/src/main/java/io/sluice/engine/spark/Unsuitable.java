package io.sluice.engine.spark;

/** Keeps a step in the gateway. The message names what Spark would not do in the same way, for EXPLAIN. */
public final class Unsuitable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Unsuitable(String what) {
        super(what, null, false, false);
    }
}
