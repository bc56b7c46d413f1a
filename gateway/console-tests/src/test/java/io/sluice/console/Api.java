package io.sluice.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.server.Gateway;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;

/** The HTTP API as a script calls it. */
record Api(Gateway gateway) {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }

    static HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(gateway.httpAddress().resolve("/api/" + path));
    }

    HttpRequest.Builder as(String user, String path) {
        byte[] credentials = (user + ":" + user + user).getBytes(UTF_8);
        return request(path)
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }

    HttpRequest.Builder query(String options, String body) {
        return as("root", "query" + options).POST(HttpRequest.BodyPublishers.ofString(body));
    }

    String csv(String sql) throws IOException, InterruptedException {
        return send(query("?format=csv", sql)).body();
    }

    /** The states of the queries that have this tag in their text. */
    String statesOf(String tag) throws IOException, InterruptedException {
        String sql =
                "SELECT state FROM system.queries WHERE sql LIKE '%" + tag + "%' AND sql NOT LIKE '%system.queries%'";
        return csv(sql).replace("state\n", "").strip();
    }

    /** Gives the cookie, as a browser would send it back. */
    String signIn(String user, String password) throws IOException, InterruptedException {
        String body = "{\"user\":\"%s\",\"password\":\"%s\"}".formatted(user, password);
        return send(request("sign-in")
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body)))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
    }
}
