package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.rows.Groups;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads a fact, or the part of it that was deleted, with one INSERT, from its rows or, if it is grouped, from their groups. */
final class FactSteps {
    private final SqlContext writer;
    private final Fact fact;
    private final Table table;
    private final RowPipeline rows;
    private final Lookups ofRows;
    private final Optional<Groups> groups;

    /** The lookups of whatever is inserted. */
    private final Lookups last;

    FactSteps(SqlContext writer, Fact fact, InputRows feed) {
        this.writer = writer;
        this.fact = fact;
        table = fact.table();
        List<Lookup> first = fact.lookups().stream()
                .filter(lookup -> !lookup.followsGrouping())
                .toList();
        rows = new RowPipeline(
                writer,
                table.name(),
                fact.pipeline(),
                feed,
                Lists.concat(
                        Lookups.formulas(first),
                        fact.grouping().map(Grouping::inputs).orElse(fact.columns())));
        ofRows = new Lookups(writer, table.name(), rows, first);
        groups = fact.grouping().map(grouping -> new Groups(writer, table.name(), grouping));
        last = groups.map(folded -> new Lookups(
                        writer,
                        table.name(),
                        folded,
                        fact.lookups().stream().filter(Lookup::followsGrouping).toList()))
                .orElse(ofRows);
    }

    Optional<FallibleExpressions> suspects() {
        return rows.suspects();
    }

    List<Step> load(LoadScope scope) {
        return Lists.concat(
                gather(),
                List.of(new Write.Append(table, select())),
                last.accountForOrphans(),
                new CheckSteps(writer, table).uniqueKeys(0),
                List.of(TableSize.of(writer, table, fact.lookups(), scope)),
                ofRows.park(false),
                groups.map(folded -> last.park(false)).orElse(List.of()),
                ofRows.doubtOrphans(),
                groups.map(folded -> last.doubtOrphans()).orElse(List.of()),
                List.of(Lookups.saw(fact.lookups())),
                cleanUp());
    }

    /** Tests the fact's key, joins and lookups, and loads nothing. */
    List<Step> claims() {
        return Lists.concat(gather(), cleanUp());
    }

    private List<Step> gather() {
        return Lists.concat(
                rows.sift(false, repeats -> repeats.conflicts(table.name())),
                ofRows.provideMembers(),
                List.of(ofRows.claims()),
                groups.map(folded -> Lists.concat(
                                folded.create(ofRows),
                                ofRows.accountForOrphans(),
                                last.provideMembers(),
                                List.of(last.claims())))
                        .orElse(List.of()));
    }

    private Sql select() {
        String relation = groups.isPresent() ? Grouping.RELATION : Input.RELATION;
        Map<String, Sql> keys = last.keys();
        Map<String, Sql> columns = new LinkedHashMap<>();
        fact.lookups()
                .forEach(lookup -> columns.put(
                        lookup.keyColumn(),
                        keys.getOrDefault(lookup.keyColumn(), Sql.column(relation, lookup.keyColumn()))));
        fact.columns().forEach(column -> columns.put(column.name(), writer.render(column.value())));
        columns.put(Table.BATCH.name(), Sql.column(relation, Table.BATCH.name()));
        columns.put(Table.RUN.name(), writer.literal(writer.run(), Type.INTEGER));
        return Sql.of("select {}\n{}", Clauses.aliased(columns), last.loaded());
    }

    private List<Step> cleanUp() {
        return Lists.concat(rows.cleanUp(), groups.map(Groups::cleanUp).stream().toList());
    }
}
