package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A source's claim that its key is never NULL and never repeats. */
public record KeyClaim(SqlContext context, Staging source) {
    /** Takes a way to the rows that have changed since the claim last held, if it is to be tested on those alone. */
    public List<Step> steps(Optional<Function<Loading, Optional<TableChange>>> change) {
        // The key of a watermarked source is verified in each read, since staging depends on it.
        if (source.key().isEmpty() || source.mode() == IncrementalMode.WATERMARK) {
            return List.of();
        }
        List<Step> whole = over(InputSql.located(source));
        // A key of bookkeeping columns is not in the table to be looked up.
        boolean isStored = source.key().stream()
                .allMatch(part -> source.table().columnNames().contains(part.column()));
        return change.filter(any -> isStored)
                .map(changed -> List.<Step>of(new Step.Later(
                        List.of(),
                        () -> whole,
                        loading -> loading.run(changed.apply(loading)
                                .map(rows -> overAdded(loading, rows))
                                .orElse(whole)))))
                .orElse(whole);
    }

    /** Only a row that shares its key with a new one can break the claim. In snapshots, that is a row of the same day. */
    private List<Step> overAdded(Loading loading, TableChange change) {
        if (change.added().isEmpty()) {
            return List.of();
        }
        Sql added = change.added().get(0);
        WorkTables tables = new WorkTables(loading.workspace());
        StoredTable stored = StoredTable.unchanged(
                source.table(), loading.state(source.tableName()).rows());
        Rel.Scan scan = stored.scan(Input.RELATION);
        Map<String, Reference> columns = WorkTables.named(scan.columns());
        Keys keys;
        if (source.mode() == IncrementalMode.SNAPSHOTS) {
            Sql sameDays = Sql.of("""
          (select b.batch from {batches} b
           where b.source = {source} and b.as_of in (select s._as_of from {added}))""")
                    .with("batches", ControlTable.BATCHES.table())
                    .with("source", context.text(source.name()))
                    .with("added", InputSql.located(added, false, Input.RELATION));
            Reference batch = Input.reference(Table.BATCH);
            keys = Keys.of(tables, WorkTables.given(sameDays, Map.of("batch", batch)), List.of(batch));
        } else {
            keys = Keys.of(tables, WorkTables.given(added, columns), source.key());
        }
        Rel rows = Narrowing.now(Inputs.of(tables, List.of(stored), 0)).rows(scan, keys);
        return over(InputSql.located(Sql.of("({})", tables.select(rows, columns)), false, Input.RELATION));
    }

    private List<Step> over(Sql rows) {
        List<Expression> parts = new ArrayList<>(source.key());
        source.keyOffsets().forEach(offset -> parts.add(Instants.passOf(Input.reference(offset))));
        if (source.mode() == IncrementalMode.SNAPSHOTS) {
            parts.add(Input.AS_OF);
        }
        List<Sql> key = Lists.map(parts, context::render);

        List<Reference> shown = new CheckSteps(context, source.table()).shown(source.key());
        Offenders nulls = Offenders.rows(
                Clauses.fromWhere(rows, Clauses.anyNull(key)),
                InputSql.values(shown),
                InputSql.columns(shown),
                InputSql.POSITION);
        KeyCounts repeated = KeyCounts.repeated(key, rows);
        Sql firstRepeats = Sql.of("""
                select {shown} from {rows} where ({own_key}) in (select {repeated_key} from ({repeated}) r)
                order by {key}, {position} limit {most}""")
                .with("shown", InputSql.select(shown))
                .with("rows", rows)
                .with("own_key", context.inListOperand(key, parts))
                .with("repeated_key", context.inListOperand(repeated.key("r"), parts))
                .with("repeated", repeated.query())
                .with("key", key)
                .with("position", InputSql.POSITION)
                .with("most", 2L * Examples.MOST);
        Offenders repeats = new Offenders(
                Sql.of("select sum(r._copies) from ({}) r", repeated.query()),
                Examples.of(firstRepeats, InputSql.columns(shown)));
        return List.of(claim(nulls, " is never NULL", " is NULL in"), claim(repeats, " never repeats", " repeats in"));
    }

    private Step claim(Offenders offenders, String claimed, String found) {
        List<String> columns = Lists.map(source.key(), Reference::column);
        String key = "the key (" + String.join(", ", columns) + ")";
        String advice = source.transform().isPresent()
                ? "Mend the data or the `select`, or correct or remove its `key`."
                : "Mend the data, or correct or remove the source's `key`.";
        return offenders
                .fail(source.subject() + ": " + key + found, "row", advice)
                .guarding(Breach.Kind.KEY, columns)
                .testing(source.tableName(), Verdict.Kind.KEY, key + claimed);
    }
}
