package io.sluice.spark.client;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import io.sluice.engine.SparkScan;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the user is told of a failure in Spark. Its own messages go on with plans and stack traces. */
final class Failures {
    private static final int MAX_LENGTH = 500;
    private static final Pattern OWN =
            Pattern.compile(SparkScan.FAILURE_PREFIX + "([A-Z_]+): (.*?)\\.?( SQLSTATE: \\w+)?$", Pattern.MULTILINE);

    /** An overflow, a zero divisor, or a decimal of more than 38 digits. */
    private static final Pattern OF_A_VALUE = Pattern.compile("\\[([A-Z_.]+)] .*? SQLSTATE: 22\\w{3}");

    private Failures() {}

    static SluiceException of(Throwable failure, String address) {
        if (failure instanceof SluiceException known) {
            return known;
        }
        String text = String.valueOf(failure.getMessage());
        Matcher own = OWN.matcher(text);
        if (own.find()) {
            return new SluiceException(
                    Stream.of(ErrorCode.values())
                            .filter(code -> code.name().equals(own.group(1)))
                            .findFirst()
                            .orElse(ErrorCode.INTERNAL),
                    own.group(2));
        }
        Matcher value = OF_A_VALUE.matcher(text);
        if (value.find()) {
            return new SluiceException(ErrorCode.OUT_OF_RANGE, "Spark cannot compute a value (" + value.group(1) + ")");
        }
        if (text.contains("DATA_SOURCE_NOT_FOUND")) {
            return new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "The Spark Connect server at " + address + " lacks sluice-spark.jar");
        }
        String line = text.lines().findFirst().orElse("").replaceFirst("^[\\w.]+(Exception|Error): ", "");
        return new SluiceException(
                ErrorCode.SOURCE_UNAVAILABLE,
                (line.startsWith("UNAVAILABLE") || line.contains("RETRIES_EXCEEDED")
                                ? "Cannot reach Spark at " + address + " (" + line + ")"
                                : "Spark at " + address + " reports: "
                                        + line.substring(0, Math.min(MAX_LENGTH, line.length())))
                        .replaceFirst("\\.$", ""));
    }
}
