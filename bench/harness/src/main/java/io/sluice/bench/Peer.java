package io.sluice.bench;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

/** One column of the report: something that can do workloads. It starts what it needs on first use. */
interface Peer extends AutoCloseable {
    /**
     * One tuning of a peer.
     *
     * @param run does the work once, and returns the check of its answer, which is not timed
     */
    record Way(String tuning, Callable<BooleanSupplier> run) {}

    String name();

    /** The tunings worth a trial, of which the fastest is measured. None if the peer cannot do this work. */
    List<Way> ways(Workload workload);

    @Override
    void close();
}
