package dev.loadstar.report.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** A small project with a server of its own. It is not yet built. */
final class Site implements AutoCloseable {
    static final String SCRIPT = "<script>alert(1)</script>";

    private static final String MODEL = """
            name: stall
            sources:
              sales: {path: sales.csv, columns: {id: integer, units: integer, day: date}}
            dimensions:
              seller: {from: sales, key: name, columns: {name: seller}}
            facts:
              sale:
                from: sales
                key: id
                grain: one row per sale
                dimensions: {seller: seller}
                columns: [id, units, day, note]
            metrics:
              sold: {fact: sale, value: sum(units)}
              sales: {fact: sale, value: count(*)}
              units: {fact: sale, value: sum(units)}
            queries:
              sellers: {metrics: sold, by: seller.name, chart: bar, description: "<img src=x onerror=alert(2)>"}
              large: {metrics: sold, by: seller.name, where: units > 1, having: sold > 2}
              written: {sql: select count(*) as n from fact_sale}
            """;

    private static final String SALES = """
            id,seller,units,day,note
            1,Ann,1,2024-01-01,
            2,Ann,4,2024-01-02,gift
            3,O'Hara & Co,2,2024-01-03,
            4,<script>alert(1)</script>,9,2024-01-04,gift
            """;

    /** A response. Its head is the status line and the headers. */
    record Response(String head, String body) {
        int status() {
            return Integer.parseInt(head.substring(9, 12));
        }

        Map<String, Object> json() {
            return Json.readObject(body);
        }

        String rows() {
            return String.valueOf(json().getOrDefault("rows", body));
        }
    }

    final Target target;
    final Server server;

    Site(String backend, Path folder, Limits limits) throws IOException {
        Backend found = ServiceLoader.load(Backend.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(candidate -> candidate.name().equals(backend))
                .findFirst()
                .orElseThrow();
        target = Target.fresh(
                found, folder, found.capabilities().server() ? Optional.of(PostgresServer.url()) : Optional.empty());
        addToModel("");
        addSales("");
        server = Server.start(target.loadstar(), 0, limits);
    }

    /** Replaces what was added before. The model ends in its queries. */
    void addToModel(String lines) throws IOException {
        Files.writeString(target.project().resolve("loadstar.yaml"), MODEL + lines);
    }

    void addSales(String lines) throws IOException {
        Files.writeString(target.project().resolve("sales.csv"), SALES + lines);
    }

    void build() {
        target.loadstar().build();
    }

    Response get(String path, String... headers) {
        return send("GET " + path, "Host: " + server.address().getAuthority(), headers);
    }

    /** By hand, since the JDK's client sets Host itself. */
    Response send(String request, String host, String... headers) {
        try (Socket socket =
                new Socket(server.address().getHost(), server.address().getPort())) {
            String head = request + " HTTP/1.1\r\nConnection: close\r\n" + host + "\r\n" + String.join("\r\n", headers);
            socket.getOutputStream().write((head.strip() + "\r\n\r\n").getBytes(UTF_8));
            socket.shutdownOutput();
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Response(parts[0], parts[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
