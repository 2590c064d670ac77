package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.rewrite.Rewriter;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** How the stored result of a query has to change, as a {@linkplain Differences difference} in the columns of its table. */
public final class ResultChange {
    /** Shared rows are written out for each use, which can double a tree at each level. */
    private static final int MOST_NODES = 400;

    private final Inputs inputs;
    private final WorkTables tables;
    private final Differences differences;
    private final Select select;
    private final StoredTable target;
    private final List<Reference> columns;
    private int nodes;

    /** The query gives some or all columns of the table. */
    public ResultChange(Inputs inputs, Select select, StoredTable target) {
        this.inputs = inputs;
        this.select = new Select(select.shared(), select.rows(), select.columns(), Order.NONE);
        this.target = target;
        tables = inputs.tables();
        differences = new Differences(inputs);
        columns = Lists.filter(scan().columns(), column -> select.columns().containsKey(column.column()));
    }

    /** The table's rows. */
    public Rel.Scan scan() {
        return target.scan("_stored");
    }

    /** Those of its columns that the query gives. */
    public List<Reference> columns() {
        return columns;
    }

    /** The rows of the inputs that {@link #fromInputs} has read. */
    public long read() {
        return inputs.stored().values().stream()
                .filter(table -> !table.name().equals(TableNames.BATCHES))
                .mapToLong(table ->
                        Math.max(table.change().size(), differences.now().read().getOrDefault(table.name(), 0L)))
                .sum();
    }

    /** Works out the whole query, and compares. Empty if no row differs. */
    public Optional<Rel> fromScratch() {
        Sql rows = Sql.of("({})", SqlWriter.write(select, inputs.work().dialect()));
        return between(WorkTables.given(rows, WorkTables.named(columns)), scan());
    }

    /** Works out only what the changes of the inputs reach. */
    public Optional<Rel> fromInputs() {
        Rel tree = tree();
        List<Reference> key = Lists.filter(columns, column -> isKey(tree, column));
        if (key.isEmpty()) {
            return differences.of(tree).flatMap(changed -> Differences.sum(tables, columns, List.of(changed)));
        }
        // The groups as they were are in the table, so only their keys have to be found.
        List<Rel.Union.Branch> touched = touched(tree, List.copyOf(key));
        if (touched.isEmpty()) {
            return Optional.empty();
        }
        Keys keys = Keys.of(tables, touched).over(key);
        return between(differences.now().rows(tree, keys), stored(keys));
    }

    /** The columns by which the table's rows are best found: the keys of its groups, or else the given ones, then any. */
    public List<Reference> soughtBy(List<String> given) {
        Optional<Rel> tree = TooWide.unless(this::tree);
        List<Reference> key = Lists.filter(
                columns, column -> tree.filter(rows -> isKey(rows, column)).isPresent());
        List<Reference> named = Lists.filter(columns, column -> given.contains(column.column()));
        List<Reference> best = key.isEmpty() ? named : key;
        return (best.isEmpty() ? columns : best)
                .stream().limit(Probe.MOST_COLUMNS).toList();
    }

    /** The table's rows that have some keys. */
    public Rel stored(Keys keys) {
        return Narrowing.now(Inputs.of(tables, List.of(target), target.size())).rows(scan(), keys);
    }

    /** The rows of a difference that have gone, or those that have come. */
    public static Rel signed(Rel difference, boolean come) {
        return new Rel.Filter(
                difference, List.of(Snippet.compile(come ? "w > 0" : "w < 0", Map.of("w", Differences.WEIGHT))));
    }

    /** Each row that has come, as often as it has. */
    public Rel copies(Rel difference) {
        Reference weight = tables.column("most", Type.INTEGER);
        Rel heaviest = new Rel.Group(
                difference, Map.of(), Map.of(weight, Aggregate.extreme(Aggregate.Kind.MAX, Differences.WEIGHT)));
        long most = inputs.work().number(tables.select(heaviest, Map.of("most", weight)));
        if (most <= 1) {
            return signed(difference, true);
        }
        Reference copy = tables.column("n", Type.INTEGER);
        Rel numbers =
                WorkTables.given(Sql.of("({})", Clauses.numbers(inputs.work().dialect(), most - 1)), Map.of("n", copy));
        Function<String, List<Expression>> where =
                condition -> List.of(Snippet.compile(condition, Map.of("n", copy, "w", Differences.WEIGHT)));
        Rel repeated = new Rel.Join(
                Rel.Join.Kind.INNER, new Rel.Filter(difference, where.apply("w > 1")), numbers, where.apply("n < w"));
        return WorkTables.union(columns, List.of(new Rel.Filter(difference, where.apply("w = 1")), repeated));
    }

    private Optional<Rel> between(Rel fresh, Rel stored) {
        return Differences.sum(
                tables, columns, List.of(Differences.weighed(fresh, 1), Differences.weighed(stored, -1)));
    }

    /** The query as one tree with the table's columns. */
    private Rel tree() {
        Select flat = Rewriter.flatten(select);
        nodes = 0;
        return new Rel.Union(
                columns,
                List.of(new Rel.Union.Branch(
                        writtenOut(flat.rows(), flat),
                        Lists.map(columns, column -> Maps.get(flat.columns(), column.column())))));
    }

    private Rel writtenOut(Rel rel, Select query) {
        if (++nodes > MOST_NODES) {
            throw new TooWide();
        }
        if (rel instanceof Rel.Shared use) {
            Rel rows = writtenOut(Maps.get(query.shared(), use.name()), query);
            return new Rel.Union(
                    List.copyOf(use.columns().keySet()),
                    List.of(new Rel.Union.Branch(rows, List.copyOf(use.columns().values()))));
        }
        return Rels.mapInputs(rel, input -> writtenOut(input, query));
    }

    /** Whether a value is decided by the keys of the groups that a tree ends in, and by those of any window over them. */
    private static boolean isKey(Rel rel, Expression value) {
        if (Expressions.references(value).isEmpty() || Leniency.of(value).isEmpty()) {
            return false;
        }
        if (rel instanceof Rel.Group group) {
            return group.keys().keySet().containsAll(Expressions.references(value));
        }
        if (rel instanceof Rel.Window window) {
            return Narrowing.partitionOf(window).containsAll(Expressions.references(value))
                    && isKey(window.input(), value);
        }
        List<Rel.Union.Branch> inputs = passedDown(rel, List.of(value));
        return !inputs.isEmpty()
                && inputs.stream()
                        .allMatch(input -> isKey(input.rows(), input.values().get(0)));
    }

    /** Trees whose rows have every key that a changed row of this one has, or had. */
    private List<Rel.Union.Branch> touched(Rel rel, List<Expression> key) {
        if (key.stream().allMatch(value -> Expressions.references(value).isEmpty() || isKey(rel, value))) {
            List<Rel.Union.Branch> inputs = passedDown(rel, key);
            if (!inputs.isEmpty()) {
                return Lists.flatMap(inputs, input -> touched(input.rows(), input.values()));
            }
        }
        List<Expression> lenient = Lists.map(key, value -> Leniency.of(value).orElseThrow(TooWide::new));
        return differences.of(rel).map(changed -> new Rel.Union.Branch(changed, lenient)).stream()
                .toList();
    }

    /** A node's inputs, each with some of the node's values as it gives them. None if a row comes from several inputs. */
    private static List<Rel.Union.Branch> passedDown(Rel rel, List<Expression> values) {
        BiFunction<Rel, Map<Reference, Expression>, Rel.Union.Branch> over = (input, computed) ->
                new Rel.Union.Branch(input, Lists.map(values, value -> Rels.substitute(value, computed)));
        if (rel instanceof Rel.Union union) {
            return Lists.map(union.branches(), branch -> over.apply(branch.rows(), Narrowing.valuesOf(union, branch)));
        }
        if (rel instanceof Rel.Compute compute) {
            return List.of(over.apply(compute.input(), compute.values()));
        }
        if (rel instanceof Rel.Group group) {
            return List.of(over.apply(group.input(), group.keys()));
        }
        return rel instanceof Rel.Filter || rel instanceof Rel.Window
                ? List.of(over.apply(Rels.inputs(rel).get(0), Map.of()))
                : List.of();
    }
}
