package dev.loadstar.state;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.session.Session;
import dev.loadstar.session.StatementFailure;
import dev.loadstar.spi.backend.Dependent;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.backend.Statements;
import dev.loadstar.sql.Sql;
import java.util.List;

/**
 * Users' own views, indexes and triggers on tables that change. Each is kept, or the change is refused.
 *
 * @param subject what changes, for a message
 * @param remedy how the advice to drop such an object ends
 */
public record UsersObjects(Session session, List<Reshaping> tables, String subject, String remedy) {
    public static UsersObjects onModel(Session session, List<Reshaping> tables) {
        return new UsersObjects(session, tables, "the model", " first, or restore the model.");
    }

    public static UsersObjects onStaging(Session session, Reshaping table) {
        return new UsersObjects(
                session,
                List.of(table),
                table.table() + (table.lost().isEmpty() ? "" : ", which loses " + String.join(", ", table.lost())),
                " in the warehouse itself, since migrations/ runs after staging; or give the source the columns that it had.");
    }

    /** Runs statements with the objects out of their way, in the session's open transaction. */
    public void keepThrough(List<Sql> statements) {
        List<Dependent> dependents = tables.isEmpty()
                ? List.of()
                : session.call(connection -> session.warehouse().dependents(connection, tables));
        for (int i = dependents.size() - 1; i >= 0; i--) {
            execute(dependents.get(i), dependents.get(i).setAside());
        }
        statements.forEach(this::execute);
        dependents.forEach(dependent -> execute(dependent, dependent.restore()));
    }

    /** Refuses the change for an object that is sure to stop it. It only reads. */
    public void refuseObstacles() {
        List<Reshaping> breaking =
                tables.stream().filter(Reshaping::mayBreakReaders).toList();
        List<String> obstacles = breaking.isEmpty()
                ? List.of()
                : session.call(connection -> session.warehouse().obstacles(connection, breaking));
        if (!obstacles.isEmpty()) {
            String names = String.join(" and the ", obstacles);
            throw new LoadstarException(Fault.MODEL, cannotKeep(names) + "\nDrop or change the " + names + remedy);
        }
    }

    void execute(Sql statement) {
        try {
            session.execute(statement);
        } catch (StatementFailure e) {
            throw refusal(
                    e,
                    "The warehouse refuses the migration's statement\n  " + statement,
                    "If something of yours is in its way, drop or change that");
        }
    }

    private void execute(Dependent dependent, List<String> statements) {
        try {
            session.run(connection -> Statements.execute(connection, statements.toArray(String[]::new)));
        } catch (StatementFailure e) {
            throw refusal(e, cannotKeep(dependent.name()), "Drop or change the " + dependent.name());
        }
    }

    private String cannotKeep(String name) {
        return "The " + name + " cannot be kept through this change of " + subject + ".";
    }

    private LoadstarException refusal(StatementFailure cause, String problem, String advice) {
        return cause.fault() == Fault.ENVIRONMENT
                ? cause
                : new LoadstarException(
                        Fault.MODEL,
                        problem + "\n" + cause.getMessage() + "\nThe star is as it was. " + advice + remedy,
                        cause);
    }
}
