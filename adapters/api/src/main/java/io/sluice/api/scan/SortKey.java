package io.sluice.api.scan;

import java.io.Serializable;

public record SortKey(String column, boolean descending, boolean nullsFirst) implements Serializable {}
