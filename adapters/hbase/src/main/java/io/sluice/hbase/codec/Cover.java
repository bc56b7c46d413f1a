package io.sluice.hbase.codec;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.sluice.api.type.Binary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Byte strings, listed singly or as ranges, among which are all that hold some values. There may be others too. */
public final class Cover {
    private final List<byte[]> points = new ArrayList<>();
    private final RangeSet<Binary> ranges = TreeRangeSet.create();

    public List<byte[]> points() {
        return points;
    }

    /** In the form of {@link ByteRanges}. */
    public RangeSet<Binary> ranges() {
        return ranges;
    }

    public int size() {
        return points.size() + ranges.asRanges().size();
    }

    /** One range around all of this, which is not empty. */
    public Cover hull() {
        Range<Binary> hull = ranges.isEmpty() ? ByteRanges.only(points.get(0)) : ranges.span();
        for (byte[] point : points) {
            hull = hull.span(ByteRanges.only(point));
        }
        return new Cover().add(hull);
    }

    Cover add(byte[] point) {
        points.add(point);
        return this;
    }

    Cover add(Range<Binary> range) {
        ranges.add(range);
        return this;
    }

    /** This cover, for values that are stored between a header and a trailer of zeros, which may be empty. */
    Cover wrapped(byte[] header, byte[] trailer) {
        UnaryOperator<byte[]> wrap = bytes -> ByteRanges.join(header, bytes, trailer);
        Cover wrapped = new Cover();
        points.forEach(point -> wrapped.add(wrap.apply(point)));
        for (Range<Binary> range : ranges.asRanges()) {
            byte[] stop = ByteRanges.stop(range);
            wrapped.add(ByteRanges.between(
                    ByteRanges.join(header, ByteRanges.start(range)),
                    stop == null ? ByteRanges.afterPrefix(header) : wrap.apply(stop)));
        }
        return wrapped;
    }
}
