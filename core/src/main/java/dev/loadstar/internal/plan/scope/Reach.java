package dev.loadstar.internal.plan.scope;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Works out which rows of a table a change in its incremental source reaches. It is empty wherever that cannot be
 * proved, and the table is then loaded whole.
 */
public record Reach(SqlContext sql, Staging source, Pipeline pipeline, Delta.Batches delta) {
    public Optional<LoadScope> of(Fact fact) {
        if (fact.grouping().isPresent()) {
            return Optional.empty();
        }
        if (source.mode() == IncrementalMode.WATERMARK) {
            return delta.removed().isEmpty() ? bySourceKey(fact) : Optional.empty();
        }
        if (pipeline.key().isEmpty()) {
            Optional<Sql> stale = delta.removed().isEmpty()
                    ? Optional.empty()
                    : Optional.of(among(Sql.name(Table.BATCH.name()), delta.removed()));
            return Optional.of(new LoadScope.Part(rows(false, isAdded()), stale));
        }
        // A row that is gone may have hidden another of its key, and nothing tells which key that was.
        return storedAs(fact, expressions(pipeline.key()))
                .filter(columns -> delta.removed().isEmpty() && isComputable(pipeline.key()))
                .map(columns -> new LoadScope.Part(
                        sharingKeys(expressions(pipeline.key()), false),
                        Optional.of(isKeyOf(Lists.map(columns, Sql::name), expressions(pipeline.key()), isAdded()))));
    }

    public Optional<LoadScope> of(Dimension.Minted dimension) {
        // Which members the source lacks can only be told from all of it.
        if (dimension.tracking().marksDeletes() || !delta.removed().isEmpty()) {
            return Optional.empty();
        }
        if (dimension.junk()) {
            // A replaced row may have been the last of its combination to pass the rules.
            return source.mode() == IncrementalMode.WATERMARK && dimension.removesMembers()
                    ? Optional.empty()
                    : Optional.of(new LoadScope.Part(rows(false, isAdded()), Optional.empty()));
        }
        return isComputable(dimension.key())
                ? Optional.of(new LoadScope.Part(
                        sharingKeys(
                                expressions(dimension.key()),
                                dimension.tracking().isDated()),
                        Optional.empty()))
                : Optional.empty();
    }

    /** Scopes the load by the source's key, if the fact stores that key and no two of them compete for one row of the fact. */
    private Optional<LoadScope> bySourceKey(Fact fact) {
        List<Expression> key = List.copyOf(source.key());
        boolean neverRepeats =
                pipeline.key().isEmpty() || expressions(pipeline.key()).containsAll(key);
        Sql replaced = among(column(Table.UNTIL), delta.added());
        return storedAs(fact, key)
                .filter(columns -> neverRepeats)
                .map(columns -> Lists.map(columns, Sql::name))
                // The stored key does not tell two instants of a repeated hour apart, so both are loaded again.
                .map(columns -> source.keyOffsets().isEmpty()
                        ? new LoadScope.Part(rows(false, isAdded()), Optional.of(isKeyOf(columns, key, replaced)))
                        : new LoadScope.Part(sharingKeys(key, false), Optional.of(isKeyOf(columns, key, isChanged()))));
    }

    /** The fact's columns that hold these values as they are, if it has them all. */
    private static Optional<List<String>> storedAs(Fact fact, List<Expression> values) {
        List<String> names = values.stream()
                .flatMap(value -> fact.columns().stream()
                        .filter(column -> column.value().equals(value))
                        .map(Formula::name)
                        .limit(1))
                .toList();
        return names.size() == values.size() ? Optional.of(names) : Optional.empty();
    }

    /** Whether a key can be had for any staged row, before the joins and in a replaced version too. */
    private boolean isComputable(List<Formula> key) {
        boolean everyRowIsKeyed = pipeline.joins().isEmpty() && source.mode() != IncrementalMode.WATERMARK;
        return expressions(key).stream()
                .allMatch(part -> (everyRowIsKeyed || !Expressions.canFailWithin(part))
                        && Expressions.references(part).stream()
                                .map(Reference::relation)
                                .allMatch(Input.RELATION::equals));
    }

    /** The new rows, and the earlier ones that they compete with or that a replaced row had hidden. */
    private Sql sharingKeys(List<Expression> key, boolean everyVersion) {
        List<Sql> values = Lists.map(key, sql::render);
        // A new row with NULL in its key is equal to none, and must still be accounted for.
        return Sql.of(
                "{}\nunion all\n{}",
                rows(everyVersion, isKeyOf(values, key, isChanged())),
                rows(everyVersion, Sql.of("{} and ({})", isAdded(), Clauses.anyNull(values))));
    }

    /** Whether some values are the key of a staged row that meets a condition. */
    private Sql isKeyOf(List<Sql> values, List<Expression> key, Sql condition) {
        List<Sql> staged = Lists.map(key, sql::render);
        return Sql.of("({values}) in (select {key} from {source} where {condition} and not ({incomplete}))")
                .with("values", sql.inListOperand(values, key))
                .with("key", sql.inListOperand(staged, key))
                .with("source", InputSql.located(source, Input.RELATION, true))
                .with("condition", condition)
                .with("incomplete", Clauses.anyNull(staged));
    }

    private static List<Expression> expressions(List<Formula> formulas) {
        return formulas.stream().map(Formula::value).map(Instants::detached).toList();
    }

    private Sql rows(boolean everyVersion, Sql condition) {
        return Sql.of("select * from {} where {}", InputSql.located(source, Input.RELATION, everyVersion), condition);
    }

    private Sql isChanged() {
        return source.mode() == IncrementalMode.WATERMARK
                ? Sql.of("({} or {})", isAdded(), among(column(Table.UNTIL), delta.added()))
                : isAdded();
    }

    private Sql isAdded() {
        return among(column(Table.BATCH), delta.added());
    }

    private static Sql column(Column column) {
        return Sql.column(Input.RELATION, column.name());
    }

    /** The range lets an engine skip the blocks that hold none of them. */
    private static Sql among(Sql batch, Set<Long> batches) {
        if (batches.isEmpty()) {
            return Sql.raw("1 = 0");
        }
        return Sql.of("({batch} >= {lowest} and {batch} in ({batches}))")
                .with("batch", batch)
                .with("lowest", Collections.min(batches))
                .with("batches", batches.stream().sorted().map(Sql::number).toList());
    }
}
