package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** What differs between the engines that a source can be in. */
interface Vendor {
    /** How long a server may take to accept a connection, unless the URL says otherwise. */
    int CONNECT_SECONDS = 10;

    Connection connect(String url, Properties login) throws SQLException;

    /** Makes a new connection read-only, fit to stream, and blind to the JVM's time zone. */
    void prepare(Connection connection) throws SQLException;

    /** Ends the work of a connection, and fails if what it gave was not complete. */
    default void finish(Connection connection) throws SQLException {
        connection.rollback();
    }

    /** What makes a SELECT give its columns and no row. */
    default String noRows() {
        return "limit 0";
    }

    /** A result's column, counted from 1. */
    SourceColumn column(ResultSet result, int index) throws SQLException;

    /** A condition that every value at or after a time meets, if the column's type allows one. Instants count in UTC. */
    default Optional<String> atOrAfter(String column, Type type, LocalDateTime time) {
        return Optional.of(column + " >= timestamp '" + Values.format(time) + "'")
                .filter(condition -> type.hasDate());
    }

    /** The same for a whole number. */
    default Optional<String> atLeast(String column, Type type, long number) {
        return Optional.of(column + " >= " + number).filter(condition -> type.isNumber());
    }

    /** Whose fault a failed statement is, by default as the class of its SQLSTATE tells. */
    default Fault classify(SQLException failure) {
        String state = Objects.toString(failure.getSQLState(), "");
        if (state.matches("(?:08|40|53|57|58|70|XX).*|55P03|HYT.*")) {
            return Fault.ENVIRONMENT;
        }
        return state.startsWith("22") ? Fault.DATA : Fault.MODEL;
    }
}
