package dev.loadstar.testkit;

/** The OpenSearch node of {@code scripts/with-servers opensearch}, which all tests tagged {@code servers} share. */
public final class OpenSearchServer {
    private OpenSearchServer() {}

    /**
     * {@code http://HOST:PORT}. This distribution has no authentication.
     * Without the server the calling test is skipped, or fails if CI is set.
     */
    public static String url() {
        return ServerHome.provided("opensearch");
    }
}
