package io.sluice.server.monitor;

import io.sluice.server.config.LogSettings;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Logger;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.simple.SimpleLoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** The log of a process that serves. The other commands, and programs that embed a gateway, keep their own provider. */
public final class Logs implements SLF4JServiceProvider {
    private static volatile LogSettings settings = LogSettings.DEFAULT;

    private final ILoggerFactory defaults = new SimpleLoggerFactory();
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final Map<String, Logger> loggers = new ConcurrentHashMap<>();

    /** Call this before the first logger is made. */
    public static void install() {
        System.getProperties().putIfAbsent("slf4j.provider", Logs.class.getName());
        // SLF4J would say which provider it was told to take.
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "warn");
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    public static void configure(LogSettings chosen) {
        settings = chosen;
    }

    /** Says something at any level: as it is to a person, and as an entry in a log of JSON. */
    public static void announce(PrintWriter person, String text) {
        if (settings.format() == LogSettings.Format.JSON) {
            write(new LogLine(Instant.now(), Level.INFO, Logs.class.getName(), text, Map.of(), null));
        } else {
            person.println(text);
        }
    }

    static LogSettings settings() {
        return settings;
    }

    static void write(LogLine line) {
        // One write, so that no other line can land inside this one.
        System.err.writeBytes((line.in(settings.format()) + "\n").getBytes(StandardCharsets.UTF_8));
        System.err.flush();
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> loggers.computeIfAbsent(name, absent -> new LineLogger(defaults.getLogger(name)));
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return SimpleServiceProvider.REQUESTED_API_VERSION;
    }

    @Override
    public void initialize() {}
}
