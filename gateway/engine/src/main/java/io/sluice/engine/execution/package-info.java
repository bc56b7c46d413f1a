/** What all operators share while a query runs: its values, its memory, its threads and its end. */
@NullMarked
package io.sluice.engine.execution;

import org.jspecify.annotations.NullMarked;
