package io.sluice.kafka;

import io.sluice.api.Source;
import io.sluice.api.SourceFactory;

public final class KafkaSourceFactory implements SourceFactory<KafkaConfiguration> {
    @Override
    public String type() {
        return "kafka";
    }

    @Override
    public Class<KafkaConfiguration> configurationType() {
        return KafkaConfiguration.class;
    }

    @Override
    public Source create(String schemaName, KafkaConfiguration configuration) {
        return new KafkaSource(schemaName, configuration);
    }
}
