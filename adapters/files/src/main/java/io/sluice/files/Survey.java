package io.sluice.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.api.batch.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The one pass over a file that finds its columns and its parts. */
final class Survey {
    static final int MAX_RECORD_BYTES = 32 << 20;

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private Survey() {}

    static FileTable of(DataFile file) throws IOException {
        try (InputStream input = file.open()) {
            byte[] data = new byte[Batch.TARGET_BYTES];
            int filled = input.readNBytes(data, 0, data.length);
            int marked = BYTE_ORDER_MARK.length;
            int from = Arrays.equals(data, 0, marked, BYTE_ORDER_MARK, 0, marked) ? marked : 0;
            Layout.Finder finder = file.extension().contains("json")
                    ? new JsonFinder(file, data, from, filled)
                    : new CsvFinder(file, Header.find(file, data, from, filled));
            from = finder.start();
            long line = new Records(Framing.LINES, data, 0, filled, 0, 1, true).lineAt(from);
            long offset = 0;
            long count = 0;
            List<Part> parts = new ArrayList<>();
            while (true) {
                boolean isLast = filled < data.length;
                Records records = new Records(finder.framing(), data, from, filled, offset, line, isLast);
                int end = from;
                while (records.next()) {
                    if (finder.add(records)) {
                        end = records.end;
                        count++;
                    }
                }
                if (end > from) {
                    parts.add(new Part(offset + from, end - from, line, Part.checksum(data, from, end)));
                }
                if (isLast) {
                    return new FileTable(file, finder.framing(), finder.finish(), parts, count);
                }
                int used = records.end;
                line = records.lineAt(used);
                if (used == 0 && data.length >= MAX_RECORD_BYTES) {
                    throw new SluiceException(
                            ErrorCode.LIMIT_EXCEEDED,
                            "Cannot read %s: the record in or after line %d is longer than %d MB. Is a quote or bracket never closed?"
                                    .formatted(file.name(), line, MAX_RECORD_BYTES >> 20));
                }
                filled -= used;
                System.arraycopy(data, used, data, 0, filled);
                data = used == 0 ? Arrays.copyOf(data, 2 * data.length) : data;
                filled += input.readNBytes(data, filled, data.length - filled);
                offset += used;
                from = 0;
            }
        }
    }
}
