package io.sluice.server.config;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;

/**
 * The {@code metrics} section.
 *
 * @param token what Prometheus sends, which gives no other right
 */
public record MetricsSettings(@Nullable String token) {
    public static final MetricsSettings DEFAULT = new MetricsSettings(null);

    public MetricsSettings {
        checkArgument(
                token == null || token.matches("\\p{Graph}{32,}"),
                "token needs at least 32 visible ASCII characters. Make one with: openssl rand -hex 32");
    }

    @Override
    public String toString() {
        return "MetricsSettings";
    }
}
