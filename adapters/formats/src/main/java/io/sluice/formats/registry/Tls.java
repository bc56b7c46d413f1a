package io.sluice.formats.registry;

import io.sluice.api.ErrorCode;
import io.sluice.api.SluiceException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The certificates to trust a registry by, and the one to show it. */
final class Tls {
    private Tls() {}

    static SSLContext context(RegistrySettings settings) {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(load("trust-store", settings.trustStore(), settings.trustStorePassword()));
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(
                    load("key-store", settings.keyStore(), settings.keyStorePassword()),
                    Objects.toString(settings.keyStorePassword(), "").toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException failure) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Cannot set up TLS for the schema registry: " + failure.getMessage(),
                    failure);
        }
    }

    private static @Nullable KeyStore load(String key, @Nullable Path file, @Nullable String password) {
        if (file == null) {
            return null;
        }
        try {
            if (!key.equals("trust-store") || !file.toString().matches(".*\\.(pem|crt|cer)")) {
                return KeyStore.getInstance(file.toFile(), password == null ? null : password.toCharArray());
            }
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            try (InputStream text = Files.newInputStream(file)) {
                for (Certificate certificate :
                        CertificateFactory.getInstance("X.509").generateCertificates(text)) {
                    store.setCertificateEntry("certificate-" + store.size(), certificate);
                }
            }
            return store;
        } catch (IOException | GeneralSecurityException | IllegalArgumentException failure) {
            throw new SluiceException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Cannot read the schema registry's %s %s: %s".formatted(key, file, failure.getMessage()),
                    failure);
        }
    }
}
