package io.sluice.sandbox.kafka;

import java.nio.file.Path;
import java.util.Properties;
import java.util.function.BiFunction;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

/** Formats the storage that a settings file names, starts a KRaft node on it, and returns its clients' address. */
public final class Broker implements BiFunction<Path, Properties, String> {
    @Override
    public String apply(Path settingsFile, Properties settings) {
        // A node that is started on the directories of an earlier one takes its place.
        String firstNode = settings.getProperty("sandbox.first.log.dirs", settings.getProperty("log.dirs"));
        Uuid cluster = new Uuid(1, firstNode.hashCode());
        String[] format = {"format", "--ignore-formatted", "--cluster-id=" + cluster, "--config=" + settingsFile};
        if (StorageTool.execute(format, System.out) != 0) {
            throw new IllegalStateException("The broker's storage could not be formatted");
        }
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
        return settings.getProperty("advertised.listeners").replaceAll("\\w+://", "");
    }
}
