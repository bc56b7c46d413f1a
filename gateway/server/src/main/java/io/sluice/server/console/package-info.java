/** Serves the console's page. */
@NullMarked
package io.sluice.server.console;

import org.jspecify.annotations.NullMarked;
