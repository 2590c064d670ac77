package dev.loadstar.backend.trino;

import dev.loadstar.spi.backend.Backend;
import dev.loadstar.testkit.BackendContract;
import dev.loadstar.testkit.server.ProvidedServer;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("servers")
@Tag("exhaustive")
class TrinoBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new TrinoBackend();
    }

    @Override
    protected String asKey(String text) {
        return "cast(" + text + " as bigint)";
    }

    @Override
    protected Optional<String> url() {
        return Optional.of(ProvidedServer.TRINO.url());
    }
}
