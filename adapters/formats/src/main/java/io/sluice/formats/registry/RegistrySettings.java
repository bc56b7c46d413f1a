package io.sluice.formats.registry;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to reach a schema registry. docs/formats.md describes each key. No message quotes one that may be secret. */
public record RegistrySettings(
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable String token,
        @Nullable Path trustStore,
        @Nullable String trustStorePassword,
        @Nullable Path keyStore,
        @Nullable String keyStorePassword) {
    public RegistrySettings {
        checkArgument(url != null && !url.isBlank(), "the schema registry needs a url");
        for (String address : split(url)) {
            checkArgument(
                    !address.contains("@"), "give the registry's credentials as user and password, not in its url");
            checkArgument(isAddress(address), "the registry's url is http:// or https://, a host, and no query");
            checkArgument(
                    address.startsWith("https:") || (trustStore == null && keyStore == null),
                    "a trust-store or key-store needs an https:// url");
        }
        checkArgument((user == null) == (password == null), "the registry's user and password go together");
        checkArgument(user == null || token == null, "give the registry either a user or a token");
        checkArgument(token == null || token.matches("[!-~]+"), "the registry's token is ASCII with no spaces");
    }

    public static RegistrySettings at(String url) {
        return new RegistrySettings(url, null, null, null, null, null, null, null);
    }

    List<String> addresses() {
        return split(url);
    }

    private static List<String> split(String urls) {
        return Splitter.on(',')
                .trimResults()
                .splitToStream(urls)
                .map(address -> address.replaceFirst("/+$", ""))
                .toList();
    }

    private static boolean isAddress(String text) {
        try {
            return text.matches("https?://[^?#]+") && new URI(text).getHost() != null;
        } catch (URISyntaxException invalid) {
            return false;
        }
    }

    @Override
    public String toString() {
        return "RegistrySettings[" + url + "]";
    }
}
