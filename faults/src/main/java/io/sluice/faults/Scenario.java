package io.sluice.faults;

/** One fault. It passes unless it throws. */
interface Scenario {
    void run(Trial trial) throws Exception;
}
