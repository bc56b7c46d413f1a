package io.sluice.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.Column;
import io.sluice.api.batch.Batch;
import io.sluice.api.batch.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What one decoder made of some records. A record with no fault has null in {@code faults}. */
public record Decoded(List<List<Object>> rows, List<Fault> faults, List<Boolean> news) {
    public static List<byte[]> bytes(String... records) {
        return Arrays.stream(records).map(record -> record.getBytes(UTF_8)).toList();
    }

    public static Decoded of(Format format, String... records) {
        return of(format, format.columns(), bytes(records));
    }

    /** Each record lies between bytes that would complete or extend it, so a read past its ends shows. */
    public static Decoded of(Format format, List<Column> wanted, List<byte[]> records) {
        VectorBuilder[] builders = wanted.stream()
                .map(column -> VectorBuilder.of(column.type(), 1))
                .toArray(VectorBuilder[]::new);
        Decoder decoder = format.decoder(wanted);
        List<Fault> faults = new ArrayList<>();
        List<Boolean> news = new ArrayList<>();
        for (byte[] record : records) {
            byte[] padded = new byte[record.length + (faults.size() % 2 == 0 ? 3 : 40)];
            Arrays.fill(padded, (byte) "}\"1:".charAt(faults.size() / 2 % 4));
            System.arraycopy(record, 0, padded, 3, record.length);
            faults.add(decoder.decode(padded, 3, 3 + record.length, builders));
            news.add(decoder.hasNews());
        }
        Batch batch = new Batch(
                records.size(),
                Arrays.stream(builders).map(VectorBuilder::build).toList());
        return new Decoded(IntStream.range(0, batch.size()).mapToObj(batch::row).toList(), faults, news);
    }

    public List<String> reasons() {
        return faults.stream()
                .map(fault -> fault == null ? null : fault.reason())
                .toList();
    }
}
