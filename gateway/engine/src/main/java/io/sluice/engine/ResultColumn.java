package io.sluice.engine;

import io.sluice.api.type.DataType;

public record ResultColumn(String name, DataType type, boolean nullable) {}
