/** How types, values and the catalog look to clients, in any protocol. */
@NullMarked
package io.sluice.server.result;

import org.jspecify.annotations.NullMarked;
