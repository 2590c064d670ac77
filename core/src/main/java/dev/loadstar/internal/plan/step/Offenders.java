package dev.loadstar.internal.plan.step;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

/** Rows that should not be there: a query that counts them, and a few to show. With a message, they are a {@link Search}. */
public record Offenders(Sql count, Examples examples) {
    /** The rows of a FROM clause, shown by some values in some order. */
    public static Offenders rows(Sql from, List<Sql> values, List<Column> columns, Sql order) {
        return new Offenders(Sql.of("select count(*) {}", from), Examples.first(from, values, columns, order));
    }

    /** The rows of a FROM clause, shown and sorted by some columns of one of its relations. */
    public static Offenders rows(Sql from, String relation, List<Column> columns) {
        List<Sql> values = Clauses.columns(relation, Lists.map(columns, Column::name));
        return rows(from, values, columns, Sql.list(values));
    }

    /** Fails the build for the data's sake. */
    public Search fail(String headline, String noun, String advice) {
        return report(Optional.of(Fault.DATA), headline, noun, advice);
    }

    /** Refuses a change of the model, or an option. */
    public Search refuse(String headline, String noun, String advice) {
        return report(Optional.of(Fault.MODEL), headline, noun, advice);
    }

    public Search warn(String headline, String noun, String advice) {
        return report(Optional.empty(), headline, noun, advice);
    }

    public Search failOrWarn(boolean fails, String headline, String noun, String advice) {
        return fails ? fail(headline, noun, advice) : warn(headline, noun, advice);
    }

    private Search report(Optional<Fault> fault, String headline, String noun, String advice) {
        return new Search(count, headline, noun, examples, advice, fault, Optional.empty(), List.of(), List.of());
    }
}
