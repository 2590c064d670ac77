package dev.loadstar.internal.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.util.List;

/** The columns that a user has added to one of the star's tables. */
record AddedColumns(Session session, Table stored) {
    void refuseLoss() {
        List<String> added = Lists.filter(
                session.call(connection -> Statements.columns(connection, Sql.quote(stored.name())))
                        .keySet(),
                column -> !stored.columnNames().contains(column));
        if (!added.isEmpty()) {
            throw Fault.MODEL.failure("This change makes " + stored.name()
                    + " anew, which would discard the columns that were added to it by hand: "
                    + String.join(", ", added)
                    + ".\nCopy their values to a table of your own, then build with --allow-loss.");
        }
    }
}
