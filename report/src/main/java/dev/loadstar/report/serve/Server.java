package dev.loadstar.report.serve;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loadstar.Loadstar;
import dev.loadstar.answer.Answers;
import dev.loadstar.failure.Fault;
import dev.loadstar.report.Page;
import dev.loadstar.tools.catalog.Catalog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A project's pages and its explorer, on this machine alone. Each request reads the model and the warehouse anew. */
public final class Server implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final Loadstar project;
    private final Limits limits;
    private final HttpServer http;
    private final Semaphore turns;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private Server(Loadstar project, Limits limits, HttpServer http) {
        this.project = project;
        this.limits = limits;
        this.http = http;
        turns = new Semaphore(limits.requests(), true);
    }

    /** Listens until it is closed. Port 0 is any that is free. */
    public static Server start(Loadstar project, int port) {
        return start(project, port, Limits.DEFAULT);
    }

    static Server start(Loadstar project, int port, Limits limits) {
        Server server;
        try {
            InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
            server = new Server(project, limits, HttpServer.create(new InetSocketAddress(loopback, port), 0));
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot listen on port " + port + " of " + HOST + ": " + e.getMessage()
                            + ". Choose another with --port, or any free one with --port 0.",
                    e);
        }
        server.http.createContext("/", server::handle);
        server.http.setExecutor(server.threads);
        server.http.start();
        return server;
    }

    public URI address() {
        return URI.create("http://" + HOST + ":" + http.getAddress().getPort() + "/");
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            RequestGuard.refusal(exchange)
                    .orElseGet(() -> route(exchange.getRequestURI()))
                    .send(exchange);
        }
    }

    private Reply route(URI request) {
        return switch (request.getPath()) {
            case "/" -> read(answers -> Reply.page(Page.render(answers, Page.Mode.LIVE)), Reply::page);
            case "/api/choices" -> explore(request, Explorer::choices);
            case "/api/answer" -> explore(request, Explorer::answer);
            case "/api/values" -> explore(request, Explorer::values);
            default -> Reply.json(new Problem(404, "There is no such page", "The pages are at " + address(), false));
        };
    }

    private Reply explore(URI request, Function<Explorer, Object> part) {
        return read(
                answers -> {
                    Object found = part.apply(new Explorer(answers, new Address(request), limits));
                    answers.requireSameTables();
                    return Reply.json(found);
                },
                Reply::json);
    }

    private Reply read(Function<Answers, Reply> work, Function<Problem, Reply> otherwise) {
        try {
            if (!turns.tryAcquire(limits.queueing().toMillis(), TimeUnit.MILLISECONDS)) {
                return otherwise.apply(Problem.CROWDED);
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            return otherwise.apply(Problem.CROWDED);
        }
        try (Answers answers = project.answers()) {
            new Catalog(answers).requireValidModel();
            return work.apply(answers);
        } catch (RuntimeException e) {
            return otherwise.apply(Problem.of(e));
        } finally {
            turns.release();
        }
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }
}
