package io.sluice.server.session;

import com.google.common.base.Ticker;
import java.time.Duration;

/** The counters and the clock that all sessions share. */
record Accounts(Limits limits, Ticker ticker, Quota sessions, Quota statements, Quota cursors, Quota preparedText) {
    static Accounts of(Limits limits, Ticker ticker) {
        return new Accounts(
                limits,
                ticker,
                new Quota(limits.sessions(), "open connections"),
                new Quota(limits.statements(), "open statements"),
                new Quota(limits.cursors(), "results that are not read to their end"),
                new Quota(limits.preparedCharacters(), "characters of SQL in prepared statements"));
    }

    boolean hasPassed(Duration timeout, long sinceNanos) {
        return Duration.ofNanos(ticker.read() - sinceNanos).compareTo(timeout) >= 0;
    }
}
