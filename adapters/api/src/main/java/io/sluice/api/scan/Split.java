package io.sluice.api.scan;

import java.io.Serializable;

/** A part of a scan, as plain data: no connection and no credential. */
public interface Split extends Serializable {}
