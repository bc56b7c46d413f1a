/** The SQL client behind {@code sluice sql}. It reaches the gateway through JDBC, as any other client does. */
@NullMarked
package io.sluice.server.shell;

import org.jspecify.annotations.NullMarked;
