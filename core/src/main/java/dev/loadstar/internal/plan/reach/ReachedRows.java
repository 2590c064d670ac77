package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The rows of a table's input that have to be redone, as they are gathered. */
final class ReachedRows {
    private final PipelineTree tree;
    private final WorkTables tables;
    private final TableChange change;
    private final long last;

    /** Present once there are more than the rows that were added to the input. */
    private Optional<String> table = Optional.empty();

    private long old;
    private boolean hasBystanders;

    /**
     * @param change the input's own
     * @param last the highest of its batches that the table has consumed
     */
    ReachedRows(PipelineTree tree, TableChange change, long last) {
        this.tree = tree;
        this.change = change;
        this.last = last;
        tables = tree.inputs().tables();
    }

    boolean isEmpty() {
        return change.isEmpty() && old == 0;
    }

    /** Whether the table may have rows that came from one of these, or from one that has gone. */
    boolean replaces() {
        return old > 0 || !change.removed().isEmpty();
    }

    Rel rows() {
        return table.map(name -> WorkTables.given(Sql.table(name), WorkTables.named(tree.columns())))
                .orElseGet(() -> staged(change.added()));
    }

    private Rel staged(List<Sql> parts) {
        return parts.isEmpty()
                ? WorkTables.none(tree.columns())
                : tree.among(TableChange.united(tree.input().table(), parts));
    }

    /** Adds the input's rows that have some keys. Returns whether it had to. */
    boolean add(Keys keys) {
        return add(keys, List.of(), UnaryOperator.identity());
    }

    /** The same for those of them that a filter over a tree with some values lets through. */
    boolean add(Keys keys, List<Expression> values, UnaryOperator<Rel> filter) {
        return add(keys, values, filter, false);
    }

    /** The same for rows that only compete with the others for their keys. */
    void addBystanders(Keys keys) {
        hasBystanders |= add(keys, List.of(), UnaryOperator.identity(), true);
    }

    private boolean add(Keys keys, List<Expression> values, UnaryOperator<Rel> filter, boolean asBystanders) {
        if (keys.isEmpty()) {
            return false;
        }
        Rel all = tree.with(tree.all(), Lists.concat(keys.values(), values, tree.columns()));
        Rel found = filter.apply(Narrowing.now(tree.inputs()).rows(all, keys));
        String target = kept();
        List<Reference> id = Lists.map(StoredTable.ROW_ID, Input::reference);
        Map<String, Reference> known =
                Maps.by(Lists.map(id, part -> tables.column(part.column(), part.type())), Reference::column);
        Rel missing = new Rel.Join(
                Rel.Join.Kind.ANTI,
                found,
                WorkTables.given(Sql.table(target), known),
                Lists.map(id, part -> Logic.equal(part, Maps.get(known, part.column()))));
        // A join whose key repeats fails the build later, and gives a row twice here.
        Reference copy = tables.column("copy", Type.INTEGER);
        Rel once = new Rel.Filter(
                new Rel.Window(
                        missing,
                        Map.of(
                                copy,
                                WindowCall.of(
                                        WindowCall.Function.ROW_NUMBER,
                                        Over.ordered(List.copyOf(id), Lists.map(id, SortKey::ascending)))),
                        List.of()),
                List.of(Logic.equal(copy, Logic.number(1))));
        Map<String, Expression> columns = columns(asBystanders);
        long added = tables.workspace()
                .execute(SqlStatement.insert(Sql.of("insert into {table} ({names})\n{rows}")
                        .with("table", Sql.table(target))
                        .with("names", Sql.names(List.copyOf(columns.keySet())))
                        .with("rows", tables.select(once, columns))));
        old += added;
        tree.inputs().requireFew(change.size() + old);
        if (added > 0) {
            tables.workspace().dialect().analyze(target).ifPresent(tables.workspace()::execute);
        }
        return added > 0;
    }

    private String kept() {
        if (table.isEmpty()) {
            // The staging table gives the columns their types, even if there is no row.
            Rel first = tree.among(
                    change.added().isEmpty()
                            ? Sql.of(
                                    "(select * from {} t where {})",
                                    Sql.table(tree.input().name()),
                                    Clauses.NEVER)
                            : TableChange.united(tree.input().table(), change.added()));
            table = Optional.of(tables.create(tables.select(first, columns(false)), List.of()));
        }
        return table.get();
    }

    private Map<String, Expression> columns(boolean asBystanders) {
        return Maps.concat(
                WorkTables.named(tree.columns()), Map.of(InputRows.BYSTANDER, Logic.number(asBystanders ? 1 : 0)));
    }

    /** Some values as these rows have them now. */
    Rel.Union.Branch now(List<Expression> values) {
        return new Rel.Union.Branch(Narrowing.now(tree.inputs()).around(tree.with(rows(), values)), values);
    }

    /** The same as the table's last load saw them, in these rows and in those that have gone. */
    List<Rel.Union.Branch> before(List<Expression> values) {
        List<Rel> rows = new ArrayList<>();
        if (old > 0) {
            rows.add(new Rel.Filter(
                    rows(),
                    List.of(Snippet.compile(
                            "batch <= last",
                            Map.of("batch", Input.reference(Table.BATCH), "last", Logic.number(last))))));
        }
        if (!change.removed().isEmpty()) {
            rows.add(staged(change.removed()));
        }
        return rows.isEmpty()
                ? List.of()
                : List.of(new Rel.Union.Branch(
                        Narrowing.before(tree.inputs())
                                .around(tree.with(WorkTables.union(tree.columns(), rows), values)),
                        values));
    }

    /** Takes the partners that each join has for these rows. */
    InputRows.Part asPart(List<Sql> partners) {
        Sql rows = table.isEmpty() && !change.added().isEmpty()
                ? Sql.of("({})", tables.select(rows(), WorkTables.named(tree.columns())))
                : Sql.table(kept());
        return new InputRows.Part(rows, partners, old, replaces(), hasBystanders);
    }
}
