package io.sluice.kafka;

import org.apache.kafka.common.security.plain.PlainLoginModule;

/** A login module that Kafka does not ship. JAAS makes it by its public constructor. */
public final class OwnLoginModule extends PlainLoginModule {}
