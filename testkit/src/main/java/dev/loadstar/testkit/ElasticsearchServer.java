package dev.loadstar.testkit;

/** The Elasticsearch node of {@code scripts/with-servers elasticsearch}, which all tests tagged {@code servers} share. */
public final class ElasticsearchServer {
    private ElasticsearchServer() {}

    /**
     * {@code http://USER:PASSWORD@HOST:PORT}, of a superuser.
     * Without the server the calling test is skipped, or fails if CI is set.
     */
    public static String url() {
        return ServerHome.provided("elasticsearch");
    }
}
