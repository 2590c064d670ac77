package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.FallibleExpressions.Suspect;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.backend.SqlFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Finds the expression and the row behind an engine's error on a value, after the publication was rolled back. */
record Diagnosis(Session session, FallibleExpressions suspects, List<StagedBatch> batches, String cause) {
    record Finding(String text, List<Breach.Part> broken) {}

    Optional<Finding> explain() {
        return tryEach().or(this::nameUntried);
    }

    private Optional<Finding> nameUntried() {
        List<String> named =
                suspects.untried().stream().map(Diagnosis::named).distinct().toList();
        return named.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(
                        suspects.table() + ": a value cannot be computed, probably in " + String.join(" or ", named)
                                + ".\n" + cause
                                + "\nMend the data or the expression, or compute it as a column of the earlier role's dimension, where a failure names its row.",
                        List.of()));
    }

    private static String named(Formula formula) {
        return "'" + formula.name() + "' (" + formula.written() + ", at " + formula.place() + ")";
    }

    private Optional<Finding> tryEach() {
        // Only work tables are committed here; they have to outlast the attempts that fail.
        suspects.inputs().forEach(session::execute);
        session.commit();
        Optional<Finding> early = firstFailing(suspects.early());
        if (early.isPresent() || suspects.late().isEmpty()) {
            return early;
        }
        suspects.setup().forEach(session::execute);
        session.commit();
        return firstFailing(suspects.late());
    }

    private Optional<Finding> firstFailing(List<Suspect> candidates) {
        return candidates.stream()
                .filter(suspect -> fails(suspect, 0, Long.MAX_VALUE))
                .findFirst()
                .map(suspect -> new Finding(
                        describe(suspect),
                        suspects.isRule(suspect)
                                ? List.of(new Breach.Part(
                                        Breach.Kind.RULE, suspect.formula().name()))
                                : List.of()));
    }

    private String describe(Suspect suspect) {
        long ordinal = first(
                batches.size(),
                (from, to) ->
                        fails(suspect, FallibleExpressions.position(from, 0), FallibleExpressions.position(to + 1, 0)));
        StagedBatch batch = batches.get((int) ordinal - 1);
        long row = first(
                // A transform's batch may have lost rows, so their number is no bound.
                session.number(Sql.of(
                        "select max(t._row) from {} t where t._batch = {}",
                        Sql.table(TableNames.staging(suspects.source())),
                        Sql.number(batch.id()))),
                (from, to) -> fails(
                        suspect,
                        FallibleExpressions.position(ordinal, from),
                        FallibleExpressions.position(ordinal, to)));
        return suspects.table() + ": " + named(suspect.formula())
                + " cannot be computed. The first row that it fails for:"
                + ExampleTable.fetch(session, suspect.inputsAt(FallibleExpressions.position(ordinal, row)))
                        .text()
                + "\n" + cause + "\nMend the data or the expression: try_cast gives NULL where a cast fails"
                + (suspects.late().contains(suspect) ? ", and `rules` can remove such rows first." : ".");
    }

    /** The first of 1 to {@code count} that fails, found by halving. */
    private static long first(long count, BiPredicate<Long, Long> failsBetween) {
        long low = 1;
        long high = count;
        while (low < high) {
            long middle = low + (high - low) / 2;
            if (failsBetween.test(low, middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private boolean fails(Suspect suspect, long first, long last) {
        try {
            session.number(suspect.attempt(first, last));
            return false;
        } catch (StatementFailure e) {
            session.rollback();
            return e.kind() == SqlFailure.VALUE;
        }
    }
}
