/**
 * What every front end shares: sessions, statements and cursors, who owns them, how many there may be, and when they
 * expire. Nothing here knows a protocol.
 */
@NullMarked
package io.sluice.server.session;

import org.jspecify.annotations.NullMarked;
