package io.sluice.formats.registry;

import com.google.common.primitives.Ints;
import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.formats.schema.BadData;
import io.sluice.formats.schema.Framing;
import io.sluice.formats.schema.Input;
import io.sluice.formats.schema.Target;
import io.sluice.formats.schema.WriterSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records that start with a zero byte and the id of their schema, in four bytes. */
public record RegistryFraming(SchemaRegistry registry) implements Framing {
    static final int HEADER_BYTES = 5;
    static final String NO_HEADER = "it does not start with a schema id, as the records of a schema registry do";

    /** Each unknown id costs the registry a call, so a log of noise must not go on for ever. */
    private static final int MAX_UNKNOWN_IDS = 1000;

    /** Whether the record could start with an id. */
    public static boolean isFramed(byte[] record) {
        return idOf(record, 0, record.length) > 0;
    }

    /** Zero or less if there is none. */
    static int idOf(byte[] data, int start, int end) {
        return end - start < HEADER_BYTES || data[start] != 0
                ? 0
                : Ints.fromBytes(data[start + 1], data[start + 2], data[start + 3], data[start + 4]);
    }

    @Override
    public WriterSchema select(Input input) {
        return forOneThread().select(input);
    }

    @Override
    public Framing forOneThread() {
        return new Selector(registry);
    }

    @Override
    public Framing forWriting(String subject) {
        SchemaRegistry.Registered latest = registry.latest(subject, Detection.Encoding.BINARY);
        return new Framing() {
            @Override
            public WriterSchema select(Input input) {
                return RegistryFraming.this.select(input);
            }

            @Override
            public List<Target> targets(List<WriterSchema> seen) {
                return Objects.requireNonNull(latest.framing()).targets(seen).stream()
                        .map(target -> target.after(latest.header()))
                        .toList();
            }
        };
    }

    private static final class Selector implements Framing {
        private final SchemaRegistry registry;
        private final Set<Integer> unknown = new HashSet<>();
        private int lastId;
        private @Nullable Framing last;

        Selector(SchemaRegistry registry) {
            this.registry = registry;
        }

        @Override
        public WriterSchema select(Input input) {
            int id = idOf(input.data, input.position, input.end);
            if (id <= 0) {
                throw new BadData(NO_HEADER);
            }
            if (last == null || id != lastId) {
                last = find(id);
                lastId = id;
            }
            input.position += HEADER_BYTES;
            return last.select(input);
        }

        private Framing find(int id) {
            SchemaRegistry.Registered schema =
                    unknown.contains(id) ? null : registry.find(id).orElse(null);
            if (schema == null) {
                if (unknown.add(id) && unknown.size() > MAX_UNKNOWN_IDS) {
                    throw new SluiceException(
                            ErrorCode.LIMIT_EXCEEDED,
                            "The records name more than " + MAX_UNKNOWN_IDS
                                    + " schemas that the registry does not have. Check its url, or set format: bytes");
                }
                throw new BadData("its schema, id " + id + ", is not in the registry");
            }
            if (schema.framing() == null) {
                throw new BadData("its schema, id " + id + ", is a JSON Schema, but the table reads binary records");
            }
            return schema.framing();
        }
    }
}
