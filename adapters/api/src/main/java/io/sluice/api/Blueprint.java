package io.sluice.api;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What another process with the same source needs to read a table's splits with the same result. It holds no credential
 * and no record.
 *
 * @param entry as {@link Table#declaration}. A source with no definer ignores it, and finds the table by its name.
 * @param lessons what the table has learned that the entry cannot say, for {@link Table#taught}
 */
public record Blueprint(Map<String, Object> entry, @Nullable Serializable lessons) implements Serializable {}
