package dev.loadstar.cli;

import dev.loadstar.testkit.server.ProvidedServer;

class OpenSearchSourceTest extends SearchContract {
    @Override
    String url() {
        return ProvidedServer.OPENSEARCH.url();
    }
}
