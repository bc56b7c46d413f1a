package io.sluice.files;

import io.sluice.files.Spellings.Convention;
import io.sluice.files.Spellings.Readings;

/** What the values of a column, or of a file, show of their convention. */
final class Votes {
    boolean onlyFirst;
    boolean onlySecond;
    boolean ambiguous;

    void add(Readings readings) {
        onlyFirst |= readings.second() == null;
        onlySecond |= readings.first() == null;
        ambiguous |= readings.isAmbiguous();
    }

    void add(Votes other) {
        onlyFirst |= other.onlyFirst;
        onlySecond |= other.onlySecond;
    }

    boolean conflict() {
        return onlyFirst && onlySecond;
    }

    /** The convention that the values prove, or the fallback if none of them proves one. */
    Convention or(Convention fallback) {
        if (onlyFirst == onlySecond) {
            return onlyFirst ? Convention.UNKNOWN : fallback;
        }
        return onlyFirst ? Convention.FIRST : Convention.SECOND;
    }
}
