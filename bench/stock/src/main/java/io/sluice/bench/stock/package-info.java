/** What one gets by putting Apache's parts together with care. It shares no code with Sluice. */
@NullMarked
package io.sluice.bench.stock;

import org.jspecify.annotations.NullMarked;
