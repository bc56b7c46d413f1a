package io.sluice.engine.window;

import io.sluice.api.batch.Batch;
import io.sluice.engine.execution.Ordering;
import java.util.Arrays;
import java.util.List;

/** The rows from {@code start} up to {@code end} of a sorted batch. Rows that tie in the order are peers. */
public final class WindowRows {
    final Batch batch;
    final int start;
    final int end;
    final List<Ordering> order;
    private final int[] firstPeers;
    private final int[] peerEnds;

    public WindowRows(Batch batch, int start, int end, List<Ordering> order) {
        this.batch = batch;
        this.start = start;
        this.end = end;
        this.order = order;
        firstPeers = new int[end - start];
        peerEnds = new int[end - start];
        int first = start;
        for (int row = start + 1; row <= end; row++) {
            if (row == end || Ordering.compare(order, batch, first, batch, row) != 0) {
                Arrays.fill(firstPeers, first - start, row - start, first);
                Arrays.fill(peerEnds, first - start, row - start, row);
                first = row;
            }
        }
    }

    int firstPeer(int row) {
        return firstPeers[row - start];
    }

    int peerEnd(int row) {
        return peerEnds[row - start];
    }

    int size() {
        return end - start;
    }
}
