package dev.loadstar.internal.plan.load;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.rows.Groups;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads a fact, or the part of it that was deleted, with one INSERT, from its rows or, if it is grouped, from their groups. */
public final class FactSteps {
    private final SqlContext context;
    private final Fact fact;
    private final Table table;
    private final RowPipeline rows;
    private final Lookups ofRows;
    private final Optional<Groups> groups;

    /** The lookups of what is inserted: those of the groups, or else those of the rows. */
    private final Lookups last;

    public FactSteps(SqlContext context, Fact fact, InputRows input) {
        this.context = context;
        this.fact = fact;
        table = fact.table();
        List<Lookup> first = Lists.filter(fact.lookups(), lookup -> !lookup.followsGrouping());
        List<Formula> outputs = fact.grouping().map(Grouping::inputs).orElse(fact.columns());
        rows = new RowPipeline(
                context, table.name(), fact.pipeline(), input, Lists.concat(Lookups.formulas(first), outputs));
        ofRows = new Lookups(context, table.name(), rows, first);
        groups = fact.grouping().map(grouping -> new Groups(context, table.name(), grouping));
        List<Lookup> later = Lists.filter(fact.lookups(), Lookup::followsGrouping);
        last = groups.isPresent() ? new Lookups(context, table.name(), groups.get(), later) : ofRows;
    }

    public Optional<FallibleExpressions> suspects() {
        return rows.suspects();
    }

    /** Loads it whole, into an empty table. */
    public List<Step> load() {
        return Lists.concat(
                prepareRows(),
                List.of(new Write.Append(table, Clauses.select(columns(), last.loaded()))),
                last.accountForOrphans(),
                new CheckSteps(context, table).uniqueKeys(0),
                List.of(new TableSize(context, table, fact.lookups()).ofFact()),
                finish());
    }

    /**
     * Adds a part of it, by way of a work table that stays for whatever follows the change. All rows that share a key
     * with one of those are in the part, so no key can repeat.
     *
     * @param change what the table has gone through once this is done
     */
    public List<Step> load(String added, TableChange change) {
        Map<String, Sql> columns = columns();
        columns.replaceAll((name, value) ->
                context.dialect().workColumn(value, table.column(name).type()));
        return Lists.concat(
                prepareRows(),
                context.createWork(added, Clauses.select(columns, last.loaded())),
                List.of(new Write.Append(
                        table, Sql.of("select {} from {}", Sql.names(table.columnNames()), Sql.table(added)))),
                last.accountForOrphans(),
                List.of(new TableSize(context, table, fact.lookups()).after(change)),
                finish());
    }

    private List<Step> finish() {
        return Lists.concat(
                Lists.flatMap(all(), lookups -> lookups.park(false)),
                Lists.flatMap(all(), Lookups::warnOfOrphans),
                List.of(Lookups.recordDimensionState(fact.lookups())),
                cleanUp());
    }

    private List<Lookups> all() {
        return groups.isPresent() ? List.of(ofRows, last) : List.of(ofRows);
    }

    /** Tests the fact's key, joins and lookups, and loads nothing. */
    public List<Step> claims() {
        return Lists.concat(prepareRows(), cleanUp());
    }

    private List<Step> prepareRows() {
        return Lists.concat(
                rows.begin(false, repeats -> repeats.conflicts(table.name())),
                ofRows.provideMembers(),
                List.of(ofRows.profileTests()),
                groups.map(grouped -> Lists.concat(
                                grouped.create(ofRows),
                                ofRows.accountForOrphans(),
                                last.provideMembers(),
                                List.of(last.profileTests())))
                        .orElse(List.of()));
    }

    private Map<String, Sql> columns() {
        String relation = groups.isPresent() ? Grouping.RELATION : Input.RELATION;
        Map<String, Sql> columns = Clauses.byName(relation, Lists.map(fact.lookups(), Lookup::keyColumn));
        columns.putAll(last.keys());
        fact.columns().forEach(column -> columns.put(column.name(), context.render(column.value())));
        columns.put(Table.BATCH.name(), Sql.column(relation, Table.BATCH.name()));
        if (table.columns().contains(Table.ROW)) {
            columns.put(Table.ROW.name(), context.render(Input.ROW));
        }
        columns.put(Table.RUN.name(), context.literal(context.run(), Type.INTEGER));
        return columns;
    }

    private List<Step> cleanUp() {
        return Lists.concat(
                rows.cleanUp(),
                Lists.flatMap(all(), Lookups::cleanUp),
                groups.map(Groups::cleanUp).stream().toList());
    }
}
