/** The JSON of Kafka Connect's converter, where each record carries its schema. */
@NullMarked
package io.sluice.formats.connect;

import org.jspecify.annotations.NullMarked;
