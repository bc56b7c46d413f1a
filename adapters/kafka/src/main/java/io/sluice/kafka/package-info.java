/** Kafka topics as tables: their configuration, their columns, and which records a scan reads. */
@NullMarked
package io.sluice.kafka;

import org.jspecify.annotations.NullMarked;
