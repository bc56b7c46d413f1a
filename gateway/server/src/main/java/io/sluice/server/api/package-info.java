/** The HTTP API under {@code /api/}, for the console and for scripts. */
@NullMarked
package io.sluice.server.api;

import org.jspecify.annotations.NullMarked;
