/** Talks to the brokers, and knows nothing of columns. Every failure leaves here as a {@code SluiceException}. */
@NullMarked
package io.sluice.kafka.client;

import org.jspecify.annotations.NullMarked;
