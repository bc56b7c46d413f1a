/** Runs inside the sandbox's Kafka process. */
@NullMarked
package io.sluice.sandbox.kafka;

import org.jspecify.annotations.NullMarked;
