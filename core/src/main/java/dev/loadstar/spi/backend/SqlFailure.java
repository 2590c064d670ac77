package dev.loadstar.spi.backend;

import dev.loadstar.failure.Fault;

/** Why a statement failed. */
public enum SqlFailure {
    /** A value in some row: an overflow, a failed cast, a broken constraint. */
    VALUE(Fault.DATA),
    /** The statement itself: its syntax, an unknown name, a write where only reads are allowed, a view in the way. */
    STATEMENT(Fault.MODEL),
    /** The connection, a lock, a privilege, the disk or memory. */
    ENVIRONMENT(Fault.ENVIRONMENT);

    private final Fault fault;

    SqlFailure(Fault fault) {
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }
}
