package io.sluice.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.tests.Commands.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;

/** A real etcd and kube-apiserver on loopback, with no nodes. Its clients see none of the account's own settings. */
final class ControlPlane implements AutoCloseable {
    private static final String KUBECONFIG = """
            apiVersion: v1
            kind: Config
            current-context: test
            contexts: [{name: test, context: {cluster: test, user: test, namespace: data}}]
            clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: cert.pem}}]
            users: [{name: test, user: {token: "%s"}}]
            """;

    private final Path directory;
    private final Deque<Process> servers = new ArrayDeque<>();

    ControlPlane(Path directory) {
        this.directory = directory;
    }

    /** Leaves {@code cert.pem} and {@code key.pem}, for 127.0.0.1, in the directory. */
    void start() throws Exception {
        PostgresClients.require("openssl", "openssl", "version");
        PostgresClients.require("helm", "helm", "version");
        PostgresClients.require("kubectl", "kubectl", "version", "--client");
        PostgresClients.require("etcd", "etcd", "--version");
        PostgresClients.require("kube-apiserver", "kube-apiserver", "--version");
        succeed("openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=localhost"
                + " -addext subjectAltName=IP:127.0.0.1");
        String token = UUID.randomUUID().toString();
        Files.writeString(directory.resolve("tokens.csv"), token + ",test,test,system:masters\n");

        String etcd = "http://127.0.0.1:" + freePort();
        serve("etcd --data-dir=etcd --listen-peer-urls=http://127.0.0.1:0 --listen-client-urls=" + etcd
                + " --advertise-client-urls=" + etcd);
        int port = freePort();
        Files.writeString(directory.resolve("kubeconfig"), KUBECONFIG.formatted(port, token));
        serve("kube-apiserver --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none"
                + " --tls-cert-file=cert.pem --tls-private-key-file=key.pem --token-auth-file=tokens.csv"
                + " --authorization-mode=RBAC --service-account-issuer=test --service-account-key-file=key.pem"
                + " --service-account-signing-key-file=key.pem --service-cluster-ip-range=10.96.0.0/24"
                + " --etcd-servers=" + etcd + " --secure-port=" + port);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> !servers.stream().allMatch(Process::isAlive)
                        || run("kubectl get --raw /readyz").exitCode() == 0);
        assertThat(servers)
                .as(Files.readString(directory.resolve("servers.log")))
                .allMatch(Process::isAlive);
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private void serve(String words) throws IOException {
        Process server = command(words)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve("servers.log").toFile()))
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
        servers.push(server);
    }

    private ProcessBuilder command(String words, String... more) {
        List<String> all = new ArrayList<>(List.of(words.split(" ")));
        all.addAll(List.of(more));
        ProcessBuilder command = new ProcessBuilder(all).directory(directory.toFile());
        // HELM_KUBEAPISERVER and the like would win over the kubeconfig.
        command.environment().keySet().retainAll(List.of("PATH"));
        command.environment().put("HOME", directory.toString());
        command.environment().put("KUBECONFIG", directory.resolve("kubeconfig").toString());
        for (String kind : List.of("CACHE", "CONFIG", "DATA")) {
            command.environment()
                    .put("HELM_" + kind + "_HOME", directory.resolve("helm").toString());
        }
        return command;
    }

    /** Splits the words at spaces, and takes the further arguments as they are. */
    Outcome run(String words, String... more) throws Exception {
        return Commands.run(command(words, more), "");
    }

    Outcome succeed(String words, String... more) throws Exception {
        Outcome outcome = run(words, more);
        assertThat(outcome.exitCode()).as(outcome.err()).isZero();
        return outcome;
    }

    JsonNode get(String what) throws Exception {
        return new ObjectMapper()
                .readTree(succeed("kubectl get --output=json " + what).out());
    }

    @Override
    public void close() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }
}
