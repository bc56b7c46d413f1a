package io.sluice.hbase.codec;

import com.google.common.collect.Range;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.BytesVector;
import io.sluice.api.scan.ValueSet;
import io.sluice.api.type.Binary;
import io.sluice.api.type.DataType;
import java.util.Arrays;

/** Phoenix's CHAR: text that is filled with spaces to its width. */
record PaddedTextCodec(int width) implements Codec {
    private static final RawCodec TEXT = new RawCodec(DataType.VARCHAR);

    @Override
    public DataType type() {
        return DataType.VARCHAR;
    }

    @Override
    public ValueDecoder decoder() {
        ValueDecoder text = TEXT.decoder();
        return (data, start, end, builder) -> {
            if (end - start != width) {
                return NumberCodec.wrongLength(end - start, width);
            }
            int textEnd = end;
            while (textEnd > start && data[textEnd - 1] == ' ') {
                textEnd--;
            }
            return text.decode(data, start, textEnd, builder);
        };
    }

    @Override
    public boolean isOneToOne() {
        return true;
    }

    @Override
    public Cover cover(ValueSet values) {
        Cover unpadded = TEXT.cover(values);
        Cover cover = new Cover();
        unpadded.points().stream().filter(text -> text.length <= width).forEach(text -> cover.add(padded(text)));
        for (Range<Binary> range : unpadded.ranges().asRanges()) {
            cover.add(range);
            // The spaces can lift a text past the stop only if the stop begins with that text.
            byte[] stop = ByteRanges.stop(range);
            for (int length = 0; stop != null && length < Math.min(stop.length, width); length++) {
                byte[] text = Arrays.copyOf(stop, length);
                if (range.contains(new Binary(text))) {
                    cover.add(ByteRanges.only(padded(text)));
                }
            }
        }
        return cover;
    }

    private byte[] padded(byte[] text) {
        byte[] padded = Arrays.copyOf(text, width);
        Arrays.fill(padded, text.length, width, (byte) ' ');
        return padded;
    }

    @Override
    public ValueEncoder encoder() {
        return (values, row) -> {
            byte[] text = ((BytesVector) values).getBytes(row);
            if (text.length > width) {
                throw new SluiceException(
                        ErrorCode.VALUE_TOO_LONG, "it has " + text.length + " bytes, and there is room for " + width);
            }
            if (text.length > 0 && text[text.length - 1] == ' ') {
                throw new SluiceException(
                        ErrorCode.INVALID_ARGUMENT, "it ends with a space, which would be read as padding");
            }
            return padded(text);
        };
    }
}
