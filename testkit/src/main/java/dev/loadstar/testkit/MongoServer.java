package dev.loadstar.testkit;

/** The MongoDB server of {@code scripts/with-servers mongodb}, which all tests tagged {@code servers} share. */
public final class MongoServer {
    private MongoServer() {}

    /**
     * {@code mongodb://USER:PASSWORD@HOST:PORT/?authSource=admin}, of a superuser. Failpoints can be set.
     * Without the server the calling test is skipped, or fails if CI is set.
     */
    public static String url() {
        return ServerHome.provided("mongodb");
    }
}
