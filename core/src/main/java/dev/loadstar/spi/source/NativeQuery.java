package dev.loadstar.spi.source;

/**
 * A SELECT that needs nothing but the engine that it is written for.
 *
 * @param engine the JDBC subprotocol of that engine
 * @param numbered whether it gives the last column, the row's number; if not, that is the row's place in the result,
 *     from 1, which a loader can work out more cheaply than a query
 */
public record NativeQuery(String engine, String select, boolean numbered) {}
