/** The HTTP port: where it listens, whom it answers, and the health probes. */
@NullMarked
package io.sluice.server.http;

import org.jspecify.annotations.NullMarked;
