package io.sluice.formats.schema;

/** Takes single values as a record holds them. The {@link Scalar} that it was made for says what they mean. */
public interface ValueSink {
    void none();

    void whole(long value);

    void fraction(double value);

    void bytes(byte[] data, int start, int end);

    /** The value's text: digits, or a time in ISO 8601. */
    void text(String text);
}
