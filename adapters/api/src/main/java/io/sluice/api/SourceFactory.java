package io.sluice.api;

/**
 * Makes the sources of one {@code type} of the configuration file. Found through {@link java.util.ServiceLoader}.
 *
 * @param <C> a record that the schema's other keys bind to, in kebab case. A key that is left out arrives as null, and
 *     the constructor refuses a bad value with an {@link IllegalArgumentException} that says why. A
 *     {@link java.nio.file.Path} arrives absolute, a {@link java.time.Duration} is written as {@code 30s}, and a
 *     {@link io.sluice.api.type.DataType} as in SQL.
 */
public interface SourceFactory<C> {
    String type();

    Class<C> configurationType();

    /** Makes no call to the store, so that the gateway starts while it is down. */
    Source create(String schemaName, C configuration);
}
