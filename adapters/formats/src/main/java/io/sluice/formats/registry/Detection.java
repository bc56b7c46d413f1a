package io.sluice.formats.registry;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.formats.Decoder;
import io.sluice.formats.Format;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells from samples whether records come with the schemas of a registry. */
public final class Detection {
    public enum Encoding {
        BINARY,
        JSON
    }

    private static final int IDS_TO_TRY = 8;

    /** Registries count their ids up from 1 or from 100,001, and a topic has few of them. */
    private static final int MAX_LIKELY_ID = 1 << 24;

    private static final int MAX_LIKELY_SCHEMAS = 100;

    private Detection() {}

    /** Whether most samples start with a likely id. Records of eight bytes each are more likely numbers. */
    public static boolean looksFramed(List<byte[]> samples) {
        List<Integer> ids = ids(samples).filter(id -> id < MAX_LIKELY_ID).toList();
        return ids.size() * 2 > samples.size()
                && ids.stream().distinct().count() <= MAX_LIKELY_SCHEMAS
                && samples.stream().anyMatch(sample -> sample.length != Long.BYTES);
    }

    /** How the samples are encoded, if at least half start with an id, and the registry has a common one of those. */
    public static Optional<Encoding> encoding(SchemaRegistry registry, List<byte[]> samples) {
        Multiset<Integer> ids = ids(samples).collect(ImmutableMultiset.toImmutableMultiset());
        if (ids.size() * 2 < samples.size()) {
            return Optional.empty();
        }
        return Multisets.copyHighestCountFirst(ids).elementSet().stream()
                .limit(IDS_TO_TRY)
                .flatMap(id -> registry.find(id).stream())
                .findFirst()
                .map(schema -> schema.framing() == null ? Encoding.JSON : Encoding.BINARY);
    }

    /** Whether at least half of the samples are well formed in a format. */
    public static boolean reads(Format format, List<byte[]> samples) {
        Decoder decoder = format.decoder(List.of());
        VectorBuilder[] none = {};
        return samples.stream()
                                .filter(sample -> decoder.decode(sample, 0, sample.length, none) == null)
                                .count()
                        * 2
                >= samples.size();
    }

    private static Stream<Integer> ids(List<byte[]> samples) {
        return samples.stream()
                .map(sample -> RegistryFraming.idOf(sample, 0, sample.length))
                .filter(id -> id > 0);
    }
}
