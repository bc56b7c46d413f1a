package io.sluice.hbase.codec;

/** How the bits of a fixed-width number are changed before they are written, most significant byte first. */
public enum NumberLayout {
    /** Not at all, so negative numbers sort last. */
    PLAIN,
    /** So that the bytes sort as the numbers do. */
    SORTABLE,
    /** As Phoenix writes floating-point numbers. */
    SORTABLE_PLUS_ONE
}
