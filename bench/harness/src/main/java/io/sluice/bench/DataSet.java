package io.sluice.bench;

/** Generated data that workloads read. Loaded once in a run. */
interface DataSet {
    String description();

    void load(Stores stores);
}
