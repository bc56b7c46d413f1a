/** The fault suite. Under each fault a query gives its exact answer or a clear error, and the gateway recovers. */
@NullMarked
package io.sluice.faults;

import org.jspecify.annotations.NullMarked;
