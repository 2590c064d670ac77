package dev.loadstar.cli;

import dev.loadstar.testkit.OpenSearchServer;

class OpenSearchSourceTest extends SearchContract {
    @Override
    String url() {
        return OpenSearchServer.url();
    }
}
