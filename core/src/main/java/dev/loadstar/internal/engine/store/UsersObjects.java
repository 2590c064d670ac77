package dev.loadstar.internal.engine.store;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.spi.backend.Dependent;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.backend.ShadowedChanges;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Users' own views, indexes and triggers on tables that change. Each is kept, or the change is refused.
 *
 * @param subject what changes, for a message
 * @param remedy how the advice to drop such an object ends
 * @param sameColumns whether the tables are only made anew as they were
 */
public record UsersObjects(
        Session session, List<Reshaping> tables, String subject, String remedy, boolean sameColumns) {
    public static UsersObjects onModel(Session session, List<Reshaping> tables) {
        return new UsersObjects(session, tables, "the model", " first, or restore the model.", false);
    }

    public static UsersObjects onStaging(Session session, Reshaping table, boolean sameColumns) {
        return new UsersObjects(
                session,
                List.of(table),
                table.table() + (table.lost().isEmpty() ? "" : ", which loses " + String.join(", ", table.lost())),
                " in the warehouse itself, since migrations/ runs after staging; or give the source the columns that it had.",
                sameColumns);
    }

    /** Runs statements with the objects out of their way, in the session's open transaction. */
    public void keepThrough(List<SqlStatement> statements) {
        keepThrough(statements, List.of());
    }

    /** The same, with some of loadstar's own views and marts dropped before the statements and made after them. */
    public void keepThrough(List<SqlStatement> statements, List<Replacement> replacements) {
        List<Reshaping> changes = new ArrayList<>(tables);
        List<String> privileges = new ArrayList<>();
        for (Reshaping replaced : reshapings(replacements)) {
            // It is gone for a moment, even for a view that names none of its columns.
            changes.add(new Reshaping(replaced.table(), true, replaced.columns(), replaced.lost(), Map.of()));
            if (!replaced.dropped()) {
                changes.add(replaced);
                privileges.addAll(session.call(
                        connection -> session.warehouse().catalog(connection).privileges(replaced)));
            }
        }
        List<Dependent> found = changes.isEmpty()
                ? List.of()
                : session.call(open -> session.warehouse().catalog(open).dependents(changes));
        List<Dependent> dependents = Lists.filter(found, dependent -> isUsers(dependent.name(), replacements));
        for (int i = dependents.size() - 1; i >= 0; i--) {
            execute(dependents.get(i), dependents.get(i).setAside());
        }
        replacements.forEach(replacement -> replacement.drop().ifPresent(this::execute));
        statements.forEach(this::execute);
        for (Replacement replacement : replacements) {
            replacement.create().ifPresent(this::execute);
            new StateStore(session).save(replacement);
        }
        privileges.forEach(grant ->
                attempt(grant, () -> session.run(connection -> Statements.execute(connection, grant))));
        dependents.forEach(dependent -> execute(dependent, dependent.restore()));
        session.transaction().shadowed().ifPresent(objects -> keepInShadows(objects, replacements));
    }

    private void keepInShadows(ShadowedChanges objects, List<Replacement> replacements) {
        List<Reshaping> changes = Lists.concat(tables, reshapings(replacements));
        try {
            session.run(connection -> objects.keepUserObjects(changes, sameColumns));
        } catch (Obstacle e) {
            throw e.to(subject, remedy);
        }
    }

    private static List<Reshaping> reshapings(List<Replacement> replacements) {
        return replacements.stream()
                .flatMap(replacement -> replacement.reshaping().stream())
                .toList();
    }

    private static boolean isUsers(String dependent, List<Replacement> replacements) {
        return replacements.stream()
                .noneMatch(own -> own.before().isPresent() && dependent.equals("view " + own.name()));
    }

    /** Refuses the change for an object that is sure to stop it. It only reads. */
    public void refuseObstacles() {
        refuseObstacles(List.of());
    }

    /** The same, where some of loadstar's own views and marts are replaced too. */
    public void refuseObstacles(List<Replacement> replacements) {
        List<Reshaping> breaking =
                Lists.filter(Lists.concat(tables, reshapings(replacements)), Reshaping::mayBreakReaders);
        List<String> found = breaking.isEmpty()
                ? List.of()
                : session.call(open -> session.warehouse().catalog(open).obstacles(breaking));
        List<String> obstacles = Lists.filter(found, name -> isUsers(name, replacements));
        if (!obstacles.isEmpty()) {
            String names = String.join(" and the ", obstacles);
            throw Fault.MODEL.failure(cannotKeep(names) + "\nDrop or change the " + names + remedy);
        }
    }

    void execute(SqlStatement statement) {
        attempt(statement.toString(), () -> session.execute(statement));
    }

    private void attempt(String statement, Runnable execution) {
        try {
            execution.run();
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
        return Obstacle.cannotKeep(name, subject);
    }

    private LoadstarException refusal(StatementFailure cause, String problem, String advice) {
        return cause.fault() == Fault.ENVIRONMENT
                ? cause
                : Fault.MODEL.failure(
                        problem + "\n" + cause.getMessage() + "\nThe star is as it was. " + advice + remedy, cause);
    }
}
