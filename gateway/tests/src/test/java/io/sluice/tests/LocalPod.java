package io.sluice.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Does a kubelet's job for a pod of the chart: lays out its volumes under a directory, and starts a gateway with its
 * arguments and environment. Of the configuration, only paths, the host, the ports and the peers' name are changed.
 */
final class LocalPod implements AutoCloseable {
    private final ControlPlane cluster;
    private final Path root;
    private final Process process;

    LocalPod(ControlPlane cluster, JsonNode pod, Path root) throws Exception {
        this.cluster = cluster;
        this.root = root;
        JsonNode container = pod.at("/containers/0");
        List<String> arguments = new ArrayList<>();
        container.get("args").forEach(word -> arguments.add(word.asText().replaceFirst("^(?=/)", root.toString())));
        Path file = Path.of(arguments.get(arguments.indexOf("--config") + 1));

        for (JsonNode mount : container.get("volumeMounts")) {
            Path directory = Files.createDirectories(
                    Path.of(root + mount.get("mountPath").asText()));
            for (JsonNode volume : pod.get("volumes")) {
                if (volume.get("name").equals(mount.get("name"))) {
                    project(volume.at("/projected/sources"), directory);
                }
            }
        }
        String config = Files.readString(file);
        for (String path : container.get("volumeMounts").findValuesAsText("mountPath")) {
            config = config.replace(": " + path, ": " + "<root>" + path);
        }
        Files.writeString(
                file,
                config.replace("<root>", root.toString())
                        .replace("host: 0.0.0.0", "host: 127.0.0.1")
                        .replaceAll("port: (8765|5439)", "port: 0")
                        .replaceAll("[\\w-]+-peers\\.data\\.svc:", "127.0.0.1:")
                        .replaceAll("\\b8766\\b", String.valueOf(ControlPlane.freePort())));

        Map<String, String> environment = new HashMap<>();
        for (JsonNode variable : container.path("env")) {
            JsonNode secret = variable.at("/valueFrom/secretKeyRef");
            environment.put(
                    variable.get("name").asText(),
                    secret.isMissingNode() ? variable.get("value").asText() : secret(cluster, secret));
        }
        ProcessBuilder command =
                Commands.sluice(List.of(environment.get("JAVA_OPTS").split(" ")), arguments.toArray(String[]::new));
        command.environment().putAll(environment);
        process = command.redirectOutput(root.resolve("out").toFile())
                .redirectError(root.resolve("err").toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** The text that a {@code name} and a {@code key} select. */
    static String secret(ControlPlane cluster, JsonNode selector) throws Exception {
        JsonNode data = cluster.get("secret/" + selector.get("name").asText()).get("data");
        return decode(data.get(selector.get("key").asText()));
    }

    private static String decode(JsonNode value) {
        return new String(Base64.getDecoder().decode(value.asText()), UTF_8);
    }

    private void project(JsonNode sources, Path directory) throws Exception {
        for (JsonNode source : sources) {
            String kind = source.fieldNames().next();
            JsonNode data = cluster.get(
                            kind + "/" + source.get(kind).get("name").asText())
                    .get("data");
            for (JsonNode item : source.get(kind).get("items")) {
                JsonNode value = data.get(item.get("key").asText());
                Path file = directory.resolve(item.get("path").asText());
                Files.createDirectories(file.getParent());
                Files.writeString(file, kind.equals("secret") ? decode(value) : value.asText());
            }
        }
    }

    /** Waits for the start. */
    int httpPort() throws Exception {
        Path log = root.resolve("err");
        Pattern address = Pattern.compile("https://127\\.0\\.0\\.1:(\\d+)\\D");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive()
                        || address.matcher(Files.readString(log)).find());
        Matcher found = address.matcher(Files.readString(log));
        assertThat(found.find()).as(Files.readString(log)).isTrue();
        return Integer.parseInt(found.group(1));
    }

    String standardOutput() throws Exception {
        return Files.readString(root.resolve("out"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
