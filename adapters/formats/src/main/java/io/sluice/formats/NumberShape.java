package io.sluice.formats;

import io.sluice.api.type.DataType;

/** Finds a type that keeps every digit of the numbers it has seen, whatever their order. */
public final class NumberShape {
    private static final int USUAL_PRECISION = 38;
    /** Up to this scale, numbers are taken for exact amounts even if a double could hold them. */
    private static final int MAX_AMOUNT_SCALE = 9;

    private static final int PRINTED_DOUBLE_DIGITS = 16;
    private static final int FIRST_SCALE_STEP = 6;

    private boolean allLongs = true;
    private boolean allDoubles = true;
    private boolean looksFloating;
    private int wholeDigits;
    private int scale;
    private int publishedScale;

    public void add(NumberText number) {
        allLongs &= number.isLong();
        allDoubles = allDoubles && number.isPrintOf(number.doubleValue());
        looksFloating |= number.hasExponent() || (number.scale() > 0 && number.digits() >= PRINTED_DOUBLE_DIGITS);
        wholeDigits = Math.max(wholeDigits, number.digits() - number.scale());
        scale = Math.max(scale, number.scale());
    }

    public void add(NumberShape other) {
        allLongs &= other.allLongs;
        allDoubles &= other.allDoubles;
        looksFloating |= other.looksFloating;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
    }

    /**
     * The type for the numbers so far. A scale that turns out too small after it was given out grows in large steps, so
     * that one query fails rather than one for each further digit.
     */
    public DataType publish() {
        if (allLongs) {
            return DataType.BIGINT;
        }
        if (publishedScale == 0) {
            publishedScale = scale;
        } else if (scale > publishedScale) {
            publishedScale = FIRST_SCALE_STEP;
            while (publishedScale < scale) {
                publishedScale *= 2;
            }
        }
        boolean amounts = scale <= MAX_AMOUNT_SCALE && wholeDigits + scale <= USUAL_PRECISION;
        if (allDoubles && looksFloating && !amounts) {
            return DataType.DOUBLE;
        }
        if (wholeDigits + scale > DataType.MAX_DECIMAL_PRECISION) {
            return DataType.VARCHAR;
        }
        int roomyScale = Math.min(publishedScale, DataType.MAX_DECIMAL_PRECISION - wholeDigits);
        int needed = wholeDigits + roomyScale;
        return DataType.decimal(
                needed <= USUAL_PRECISION ? USUAL_PRECISION : Math.min(2 * needed, DataType.MAX_DECIMAL_PRECISION),
                roomyScale);
    }
}
