package io.sluice.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a batch, with its parameters as {@link Session#execute} takes them. */
public record BatchEntry(String sql, List<@Nullable Object> parameters) {}
