package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.sql.Sql;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Runs searches, and words what they find. Each query passes through {@code prepared} first. */
record Searcher(Session session, UnaryOperator<Sql> prepared) {
    Searcher(Session session) {
        this(session, UnaryOperator.identity());
    }

    /** Fails, or gives a warning, if the search finds anything. */
    Optional<String> run(Search search) {
        long count = session.number(prepared.apply(search.count()));
        if (count == 0) {
            return Optional.empty();
        }
        StringBuilder message = new StringBuilder(search.headline());
        message.append(search.noun().isEmpty() ? "" : " " + Counts.of(count, search.noun()))
                .append('.');
        message.append(
                ExampleTable.fetch(session, prepared.apply(search.examples().query()), search.examples())
                        .text());
        search.causes()
                .forEach(cause ->
                        run(cause).ifPresent(found -> message.append('\n').append(found)));
        message.append(search.advice().isEmpty() ? "" : "\n" + search.advice());
        if (search.fault().isPresent()) {
            throw new Breach(search.fault().get(), message.toString(), search.broken());
        }
        return Optional.of(message.toString());
    }
}
