package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import io.sluice.engine.SparkCluster;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The section {@code engine.spark}.
 *
 * @param url of a Spark Connect server. It can hold a token.
 */
public record SparkSettings(String url, Long autoAboveRows) {
    private static final Pattern URL =
            Pattern.compile("sc://([\\w.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?(/(;\\w+=[^;\\s]+)*)?");
    private static final long AUTO_ABOVE_ROWS = 100_000_000;

    public SparkSettings(@Nullable String url, @Nullable Long autoAboveRows) {
        if (url == null || !URL.matcher(url).matches()) {
            throw new IllegalArgumentException(
                    "url must name a Spark Connect server, as in sc://host:15002 or sc://host:15002/;use_ssl=true;token=TOKEN");
        }
        checkArgument(autoAboveRows == null || autoAboveRows >= 0, "auto-above-rows cannot be negative");
        this.url = url;
        this.autoAboveRows = requireNonNullElse(autoAboveRows, AUTO_ABOVE_ROWS);
    }

    /** Calls no server. Fails if the part for Spark is not installed. */
    public SparkCluster newCluster() {
        return SparkClientLoader.load(Path.of(System.getProperty("sluice.home", ".")), url);
    }

    /** Leaves out the URL. */
    @Override
    public String toString() {
        return "spark";
    }
}
