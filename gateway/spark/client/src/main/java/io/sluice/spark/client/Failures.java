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

    static SluiceException of(Throwable failure, String url) {
        // Of the URL's parameters, one can be a token.
        String address = url.replaceFirst("(?<=[^:/])/.*", "");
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
        if (text.contains("ClassNotFoundException: io.sluice.")) {
            return new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Spark's executors lack sluice-spark.jar. Set spark.executor.extraClassPath");
        }
        String line = text.lines().findFirst().orElse("").replaceFirst("^[\\w.]+(Exception|Error): ", "");
        if (line.startsWith("UNAVAILABLE")) {
            boolean hasTls = url.contains(";use_ssl=true")
                    || (url.contains(";token=") && !url.matches("sc://localhost\\b[:/].*"));
            return new SluiceException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "Cannot reach Spark at " + address + (hasTls ? " over TLS, which a token or use_ssl asks for" : "")
                            + " (" + line + ")");
        }
        return new SluiceException(
                ErrorCode.SOURCE_UNAVAILABLE,
                "Spark at " + address + " reports: "
                        + line.substring(0, Math.min(MAX_LENGTH, line.length())).replaceFirst("\\.$", ""));
    }
}
