package io.sluice.formats.schema;

import com.google.common.primitives.Ints;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The logical types of Kafka Connect and Debezium, which keep their names in any format. */
public final class ConnectTypes {
    /** A struct of an int {@code scale} and the bytes of an unscaled {@code value}. */
    public static final String VARIABLE_SCALE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

    /** What Confluent's Avro converter assumes, when the source states no precision. */
    private static final int DEFAULT_PRECISION = 64;

    /** How a value is stored. A name on a value that is stored in another way means nothing. */
    public enum Storage {
        INT,
        LONG,
        TEXT,
        BYTES
    }

    private ConnectTypes() {}

    public static @Nullable Scalar of(String name, Storage storage, Function<String, String> parameters) {
        return switch (storage) {
            case INT ->
                switch (name) {
                    case "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" -> Scalar.DATE;
                    case "org.apache.kafka.connect.data.Time", "io.debezium.time.Time" -> Scalar.time(Scalar.MILLIS);
                    default -> null;
                };
            case LONG ->
                switch (name) {
                    case "org.apache.kafka.connect.data.Timestamp" -> Scalar.instant(Scalar.MILLIS);
                    case "io.debezium.time.Timestamp" -> Scalar.localTimestamp(Scalar.MILLIS);
                    case "io.debezium.time.MicroTimestamp" -> Scalar.localTimestamp(Scalar.MICROS);
                    case "io.debezium.time.NanoTimestamp" -> Scalar.localTimestamp(Scalar.NANOS);
                    case "io.debezium.time.MicroTime" -> Scalar.time(Scalar.MICROS);
                    case "io.debezium.time.NanoTime" -> Scalar.time(Scalar.NANOS);
                    default -> null;
                };
            case TEXT -> name.equals("io.debezium.time.ZonedTimestamp") ? Scalar.instant(Scalar.NANOS) : null;
            case BYTES ->
                name.equals("org.apache.kafka.connect.data.Decimal")
                        ? decimal(parameters.apply("connect.decimal.precision"), parameters.apply("scale"))
                        : null;
        };
    }

    /** Null unless the scale is a number. */
    public static @Nullable Scalar decimal(String precision, String scale) {
        Integer digits = Ints.tryParse(precision);
        Integer fraction = Ints.tryParse(scale);
        return fraction == null ? null : Scalar.decimal(digits == null ? DEFAULT_PRECISION : digits, fraction);
    }
}
