/** What an operator sees of a gateway: its metrics and its log. */
@NullMarked
package io.sluice.server.monitor;

import org.jspecify.annotations.NullMarked;
