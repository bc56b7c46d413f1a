package io.sluice.engine.library;

import java.util.Locale;

/** What a function takes or gives. A signature names these in lower case. */
public enum Shape {
    BOOLEAN,
    /** Any integer type. As a result, INTEGER. */
    INTEGER,
    BIGINT,
    DOUBLE,
    /** Any numeric type, unchanged. */
    NUMBER,
    TEXT,
    /** Text that a pattern is matched against: a {@link CharSequence} that stops a cancelled query as it is read. */
    SUBJECT,
    /** Any value, cast to text. */
    PRINTED,
    /** An array of text. */
    TEXTS,
    BYTES,
    DATE,
    TIME,
    TIMESTAMP,
    /** An interval of years and months, as months. */
    MONTHS,
    /** An interval of whole days, as milliseconds. */
    DAYS,
    /** An interval of days or less, as milliseconds. */
    DURATION,
    MAP,
    /** A value of the one type that all the elements in a call share. */
    ELEMENT,
    /** An array of that type. */
    ELEMENTS,
    /** The result has the type that the signature computes. */
    COMPUTED;

    String phrase() {
        return switch (this) {
            case DOUBLE -> "number";
            case SUBJECT -> "text";
            case PRINTED, ELEMENT -> "value";
            case MONTHS, DAYS, DURATION -> "interval";
            case ELEMENTS -> "array";
            default -> name().toLowerCase(Locale.ROOT);
        };
    }
}
