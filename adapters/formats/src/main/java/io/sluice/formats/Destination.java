package io.sluice.formats;

import java.util.List;
import java.util.function.Supplier;

/**
 * Where a statement's records go.
 *
 * @param subject their name in a schema registry, such as {@code orders-value}
 * @param samples some records that are there already, asked for only by a format that follows their example
 */
public record Destination(String subject, Supplier<List<byte[]>> samples) {}
