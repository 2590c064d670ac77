package dev.loadstar.spi.source;

/**
 * A SELECT that needs nothing but the engine that it is written for. Its last column is the row's number.
 *
 * @param engine the JDBC subprotocol of that engine
 */
public record NativeQuery(String engine, String select) {}
