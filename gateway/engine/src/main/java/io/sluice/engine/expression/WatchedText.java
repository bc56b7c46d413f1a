package io.sluice.engine.expression;

import io.sluice.engine.execution.Execution;

/** Text that stops a cancelled query as it is read, since matching a pattern against one value can take long. */
final class WatchedText implements CharSequence {
    private static final int READS_BETWEEN_CHECKS = 256;

    private final String text;
    private final Execution execution;
    private int reads;

    WatchedText(String text, Execution execution) {
        this.text = text;
        this.execution = execution;
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_BETWEEN_CHECKS == 0) {
            execution.state().checkCancelled();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
