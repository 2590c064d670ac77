package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Looks for what should not be, and words what it finds. */
record Search(Session session, Step.Find find) {
    /** Fails, or gives a warning, if there is any. Each query passes through {@code prepared} first. */
    Optional<String> run(UnaryOperator<Sql> prepared) {
        return run(prepared, "");
    }

    /** The same, with what some searches that only warn have to say of the causes. */
    Optional<String> explainedBy(List<Step.Find> causes) {
        return run(
                UnaryOperator.identity(),
                causes.stream()
                        .flatMap(cause -> new Search(session, cause).run(UnaryOperator.identity()).stream())
                        .map(found -> "\n" + found)
                        .collect(Collectors.joining()));
    }

    private Optional<String> run(UnaryOperator<Sql> prepared, String causes) {
        long count = session.number(prepared.apply(find.count()));
        if (count == 0) {
            return Optional.empty();
        }
        Examples shown = find.examples();
        Examples examples =
                new Examples(prepared.apply(shown.query()), shown.columns(), shown.grouping(), shown.always());
        String message = find.headline() + (find.noun().isEmpty() ? "" : " " + Counts.of(count, find.noun())) + "."
                + ExampleTable.fetch(session, examples).text() + causes
                + (find.advice().isEmpty() ? "" : "\n" + find.advice());
        if (find.fault().isPresent()) {
            throw new Breach(find.fault().get(), message, find.broken());
        }
        return Optional.of(message);
    }
}
