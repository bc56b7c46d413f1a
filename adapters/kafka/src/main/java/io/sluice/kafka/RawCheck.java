package io.sluice.kafka;

import io.sluice.api.ErrorCode;
import io.sluice.api.batch.VectorBuilder;
import io.sluice.api.type.DataType;
import io.sluice.formats.Decoder;
import io.sluice.formats.Fault;
import io.sluice.formats.Format;
import io.sluice.formats.OpaqueFormat;
import io.sluice.formats.ScalarFormat;
import io.sluice.formats.schema.OneColumnFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses a key or payload in bytes that would be a bad record, which fails every query of the table from then on. */
final class RawCheck {
    private static final Format ANYTHING = OpaqueFormat.BYTES;

    private final TopicTarget target;
    private final String subject;
    private Format format;
    private Decoder decoder;
    private VectorBuilder[] builders = {};

    private RawCheck(TopicTarget target, String subject, Format format) {
        this.target = target;
        this.subject = subject;
        this.format = format;
        this.decoder = format.decoder(format.columns());
    }

    /** A detected key without a schema gives way to any bytes. */
    static RawCheck ofKeys(TopicTarget target) {
        Format key = target.table.layout.key;
        boolean isFixed = target.table.topic.configuration.key() != null || key instanceof OneColumnFormat;
        return new RawCheck(target, "key", isFixed ? key : ANYTHING);
    }

    /** A topic that has neither fields nor a declared format takes its format from what is written. */
    static RawCheck ofValues(TopicTarget target) {
        Format value = target.table.layout.value;
        if (value == OpaqueFormat.TEXT) {
            value = new ScalarFormat(Metadata.VALUE.columnName(), DataType.VARCHAR, ScalarFormat.Encoding.TEXT);
        } else if (value.columns().isEmpty() && target.table.topic.configuration.format() == null) {
            value = ANYTHING;
        }
        return new RawCheck(target, "payload", value);
    }

    byte[] checked(byte[] bytes) {
        Fault fault = faultOf(bytes);
        if (fault != null && decoder.hasNews()) {
            format = format.learn(List.of(bytes));
            decoder = format.decoder(format.columns());
            builders = new VectorBuilder[0];
            fault = faultOf(bytes);
        }
        if (fault != null) {
            throw target.failure(
                    ErrorCode.BAD_RECORD,
                    "the table could not read a %s back: %s. To write it all the same, declare a table of the topic with the format bytes"
                            .formatted(subject, fault.reason()));
        }
        return bytes;
    }

    private @Nullable Fault faultOf(byte[] bytes) {
        if (builders.length == 0 && !format.columns().isEmpty()) {
            builders = format.columns().stream()
                    .map(column -> VectorBuilder.of(column.type(), 1))
                    .toArray(VectorBuilder[]::new);
        }
        Fault fault = decoder.decode(bytes, 0, bytes.length, builders);
        for (VectorBuilder builder : builders) {
            builder.truncate(0);
        }
        return fault;
    }
}
