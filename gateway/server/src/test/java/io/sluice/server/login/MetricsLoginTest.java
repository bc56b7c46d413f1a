package io.sluice.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.auth.login.PasswordFile;
import io.sluice.server.Gateway;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class MetricsLoginTest extends SecuredGateway {
    private static final String TOKEN = "s3cret-0123456789-0123456789-0123456789";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private HttpResponse<String> scrape(String authorization) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(gateway.httpAddress().resolve("/metrics"));
        if (!authorization.isEmpty()) {
            request.header("Authorization", authorization);
        }
        HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(response.body().contains("schema=\"hr\"")).isEqualTo(response.statusCode() == 200);
        return response;
    }

    private static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    private void startWith(String sections) throws IOException {
        configure("port: 0", "");
        Files.writeString(
                file("sluice.yaml"), "server: {port: 0}\nschemas: {hr: {type: files, directory: data}}\n" + sections);
        gateway = Gateway.start(configuration());
        assertThat(configuration().toString()).doesNotContain("s3cret");
    }

    @Test
    void withLoginsOnlyTheTokenAndAdministratorsRead() throws Exception {
        PasswordFile.set(file("users.txt"), "ana", PASSWORD);
        PasswordFile.set(file("users.txt"), "root", PASSWORD);
        startWith("""
                metrics: {token: %s}
                auth:
                  password-file: users.txt
                  roles:
                    reader: {users: [ana], grants: [{tables: "*", allow: [select]}]}
                    admin: {users: [root], grants: [{tables: "*", allow: [admin]}]}
                """.formatted(TOKEN));

        assertThat(scrape("").statusCode()).isEqualTo(401);
        assertThat(scrape(basic("root", "s3cret")).statusCode()).isEqualTo(401);
        assertThat(scrape(basic("ana", PASSWORD)).statusCode()).isEqualTo(403);
        assertThat(scrape(basic("root", PASSWORD)).statusCode()).isEqualTo(200);
        assertThat(userOnce(connect("user", "ana", "password", PASSWORD))).isEqualTo("ana");
        assertThat(scrape("Bearer " + TOKEN).body())
                .contains(
                        "sluice_logins_total{outcome=\"refused\"} 1.0", "sluice_logins_total{outcome=\"accepted\"} 1.0")
                .doesNotContain("\"ana\"", "\"root\"", "pay");
        assertThat(scrape("Bearer " + TOKEN + "0").statusCode()).isEqualTo(401);
        assertRefused(() -> connect("token", TOKEN));
    }

    @Test
    void aTokenIsNeededWithoutLoginsToo() throws Exception {
        startWith("metrics: {token: " + TOKEN + "}");
        assertThat(scrape("").statusCode()).isEqualTo(401);
        assertThat(scrape("bearer " + TOKEN).statusCode()).isEqualTo(200);
    }

    @Test
    void aShortTokenIsRefusedAndNotShown() {
        assertThatThrownBy(() -> startWith("metrics: {token: s3cret}"))
                .hasMessageContaining("at least 32")
                .hasMessageNotContaining("s3cret");
    }
}
