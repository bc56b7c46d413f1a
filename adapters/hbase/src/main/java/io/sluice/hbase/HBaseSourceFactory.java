package io.sluice.hbase;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;

public final class HBaseSourceFactory implements SourceFactory<HBaseSettings> {
    @Override
    public String type() {
        return "hbase";
    }

    @Override
    public Class<HBaseSettings> configurationType() {
        return HBaseSettings.class;
    }

    @Override
    public Source create(String schemaName, HBaseSettings configuration) {
        return new HBaseSource(schemaName, configuration);
    }
}
