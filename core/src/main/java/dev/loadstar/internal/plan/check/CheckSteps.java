package dev.loadstar.internal.plan.check;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks of one table's keys, and what its other checks share with them. */
public record CheckSteps(SqlContext writer, Table table) {
    private static final int WIDEST_EXAMPLE = 8;

    /** The table's rows, without the unknown member. */
    public Sql members() {
        if (table.kind() != Table.Kind.DIMENSION) {
            return InputSql.plain(table);
        }
        return Sql.of(
                "(select * from {} t where {} <> {}) {}",
                Sql.table(table.name()),
                Sql.column("t", table.primaryKey().get(0)),
                Sql.number(Dimension.UNKNOWN),
                InputSql.ALIAS);
    }

    /** What identifies a row, then the columns that a check is about, then as many others as fit. */
    List<Reference> shown(List<Reference> checked) {
        List<String> keyNames = table.kind() == Table.Kind.DIMENSION ? table.naturalKey() : table.primaryKey();
        List<Reference> key = table.kind() == Table.Kind.STAGING
                ? InputSql.located(List.of())
                : keyNames.stream().map(table::column).map(Input::reference).toList();
        List<Reference> needed =
                Lists.concat(key, InputSql.visible(checked)).stream().distinct().toList();
        List<Reference> others =
                Staging.dataColumns(table).stream().map(Input::reference).toList();
        List<Reference> shown = Lists.concat(needed, others).stream()
                .distinct()
                .limit(Math.max(WIDEST_EXAMPLE, needed.size()))
                .toList();
        return shown.isEmpty() ? List.of(Input.reference(Table.BATCH)) : shown;
    }

    /**
     * The proof that an engine without declared keys does not give by itself.
     *
     * @param provedUpTo the last surrogate key that earlier builds minted, and so proved; 0 if there is none
     */
    public List<Step> uniqueKeys(long provedUpTo) {
        if (writer.capabilities().declaresKeys()) {
            return List.of();
        }
        return Stream.of(table.primaryKey(), table.uniqueKey())
                .filter(key -> !key.isEmpty())
                .<Step>map(key -> {
                    List<Sql> values = Clauses.columns(Input.RELATION, key);
                    Sql repeated = Clauses.repeated(
                            values, provedUpTo > 0 ? sharingWithNew(key.get(0), provedUpTo) : InputSql.plain(table));
                    Examples examples = Examples.of(
                            Sql.of("{} limit {}", repeated, Sql.number(Examples.MOST)),
                            key.stream().map(table::column).toList());
                    return new Search(
                            Clauses.countOf(repeated),
                            table.name() + ": the key " + key + " repeats for",
                            "value",
                            examples,
                            "The table was changed outside loadstar. Build with --rebuild.",
                            Optional.of(Fault.DATA));
                })
                .toList();
    }

    /** The rows that have a value in common with one that was minted since. Only these can newly repeat a key. */
    private Sql sharingWithNew(String column, long provedUpTo) {
        return Sql.of(
                "{} where {} in (select {} from {} n where {} > {})",
                InputSql.plain(table),
                Sql.column(Input.RELATION, column),
                Sql.column("n", column),
                Sql.table(table.name()),
                Sql.column("n", table.primaryKey().get(0)),
                Sql.number(provedUpTo));
    }

    /** A source's claim that its key is never NULL and never repeats. */
    public List<Step> claimedKey(Staging source) {
        // The key of a watermarked source is verified in each read, since staging depends on it.
        if (source.key().isEmpty() || source.growth() == IncrementalMode.WATERMARK) {
            return List.of();
        }
        List<String> columns = source.key().stream().map(Reference::column).toList();
        String named = "the key (" + String.join(", ", columns) + ")";
        String claim = "Source '" + source.name() + "': " + named;
        String advice = "Mend the data, or correct or remove the source's `key`.";
        List<Expression> parts = new ArrayList<>(source.key());
        source.keyOffsets().forEach(offset -> parts.add(Instants.passOf(Input.reference(offset))));
        if (source.growth() == IncrementalMode.SNAPSHOTS) {
            parts.add(Input.AS_OF);
        }
        List<Sql> key = parts.stream().map(writer::render).toList();
        Sql from = InputSql.located(source);
        List<Reference> shown = shown(source.key());
        Sql nulls = Sql.of("from {} where {}", from, Clauses.anyNull(key));
        Sql firstNulls = Sql.of(
                "select {} {} order by {} limit {}",
                InputSql.select(shown),
                nulls,
                InputSql.POSITION,
                Sql.number(Examples.MOST));
        Sql repeated = Clauses.repeated(key, from);
        Sql firstRepeats = Sql.of(
                "select {} from {} where ({}) in (select {} from ({}) r) order by {}, {} limit {}",
                InputSql.select(shown),
                from,
                writer.inListOperand(key, parts),
                writer.inListOperand(Clauses.columns("r", Clauses.numbered("k", key.size())), parts),
                repeated,
                Sql.list(key),
                InputSql.POSITION,
                Sql.number(2L * Examples.MOST));
        return List.of(
                new Search(
                                Sql.of("select count(*) {}", nulls),
                                claim + " is NULL in",
                                "row",
                                Examples.of(firstNulls, InputSql.columns(shown)),
                                advice,
                                Optional.of(Fault.DATA))
                        .guarding(Breach.Kind.KEY, columns)
                        .testing(table.name(), Verdict.Kind.KEY, named + " is never NULL"),
                new Search(
                                Sql.of("select sum(r._copies) from ({}) r", repeated),
                                claim + " repeats in",
                                "row",
                                Examples.of(firstRepeats, InputSql.columns(shown)),
                                advice,
                                Optional.of(Fault.DATA))
                        .guarding(Breach.Kind.KEY, columns)
                        .testing(table.name(), Verdict.Kind.KEY, named + " never repeats"));
    }
}
