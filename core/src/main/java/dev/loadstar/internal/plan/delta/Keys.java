package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The distinct values by which rows are sought, in a work table. NULL is a value like any other.
 *
 * @param values what a row must have them in, as expressions that cannot fail
 * @param shapes each set of places at which some key has its NULLs. An index finds a NULL only if it is asked for as one
 */
public record Keys(WorkTables tables, String table, List<Expression> values, List<Set<Integer>> shapes, long size) {
    /** Each shape takes a statement of its own to delete. */
    private static final int MOST_SHAPES = 32;

    /** Those that the rows of a tree have. */
    public static Keys of(WorkTables tables, Rel rows, List<? extends Expression> values) {
        return of(tables, List.of(new Rel.Union.Branch(rows, List.copyOf(values))));
    }

    /** Those of several trees. They are sought in the values of the first. */
    public static Keys of(WorkTables tables, List<Rel.Union.Branch> trees) {
        List<Expression> values = trees.get(0).values();
        List<Reference> columns = Lists.map(values, value -> tables.column("key", value.type()));
        List<String> names = Clauses.keyNames(values.size());
        Rel distinct = new Rel.Group(new Rel.Union(columns, trees), Maps.of(columns, column -> column), Map.of());
        String table = tables.create(
                tables.select(distinct, Maps.of(names, name -> columns.get(names.indexOf(name)))),
                Lists.generate(
                        names.size(),
                        i -> new Column(names.get(i), values.get(i).type())));
        Sql counts = Sql.of("select {nulls}, count(*) from {keys} k group by {positions}")
                .with("nulls", Lists.map(Clauses.each("{} is null", Clauses.columns("k", names)), Clauses::flag))
                .with("keys", Sql.table(table))
                .with("positions", Clauses.positions(names.size()));
        List<List<Long>> found = tables.workspace().numbers(counts, names.size() + 1);
        return new Keys(
                tables,
                table,
                values,
                Lists.map(
                        found,
                        row -> IntStream.range(0, names.size())
                                .filter(i -> row.get(i) == 1)
                                .boxed()
                                .collect(Collectors.toSet())),
                found.stream().mapToLong(row -> row.get(names.size())).sum());
    }

    /** The same without those that have a NULL, which equals nothing in a join or a key. */
    public static Keys complete(WorkTables tables, Rel rows, List<? extends Expression> values) {
        return of(tables, List.of(withoutNulls(rows, values)));
    }

    public static Rel.Union.Branch withoutNulls(Rel rows, List<? extends Expression> values) {
        return new Rel.Union.Branch(
                Rel.filter(rows, Lists.map(values, value -> Logic.not(Logic.isNull(value)))), List.copyOf(values));
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** The same keys, sought in other values. */
    public Keys over(List<? extends Expression> others) {
        return new Keys(tables, table, List.copyOf(others), shapes, size);
    }

    /** The places of the values that pass a test. */
    public List<Integer> places(Predicate<Expression> test) {
        return IntStream.range(0, values.size())
                .filter(i -> test.test(values.get(i)))
                .boxed()
                .toList();
    }

    /** The keys cut down to some of their places, of which there must be at least one. */
    public Keys only(List<Integer> places) {
        if (places.equals(places(any -> true))) {
            return this;
        }
        Rel.Union.Branch own = branch();
        return of(tables, own.rows(), Lists.map(places, own.values()::get)).over(Lists.map(places, values::get));
    }

    /** The keys as a tree, with its columns. */
    public Rel.Union.Branch branch() {
        List<String> names = Clauses.keyNames(values.size());
        Map<String, Reference> columns = Maps.of(
                names,
                name -> tables.column("key", values.get(names.indexOf(name)).type()));
        return new Rel.Union.Branch(WorkTables.given(Sql.table(table), columns), List.copyOf(columns.values()));
    }

    /** The rows of a tree that have one of them. */
    public Rel filter(Rel rows) {
        Rel.Union.Branch own = branch();
        List<Expression> on = Lists.generate(
                values.size(),
                i -> new JoinKey(
                                values.get(i),
                                own.values().get(i),
                                shapes.stream().anyMatch(nulls -> nulls.contains(i)))
                        .condition());
        return WorkTables.union(Rels.columns(rows), List.of(new Rel.Join(Rel.Join.Kind.INNER, rows, own.rows(), on)));
    }

    /** For a statement on the table whose columns the values are: conditions, of which a row with one of the keys meets one. */
    public List<Sql> conditions() {
        if (shapes.size() > MOST_SHAPES) {
            throw new TooWide();
        }
        return Lists.map(shapes, this::condition);
    }

    private Sql condition(Set<Integer> nulls) {
        List<Sql> columns = Lists.map(values, value -> Sql.name(((Reference) value).column()));
        List<Integer> known = Lists.filter(places(any -> true), place -> !nulls.contains(place));
        List<Sql> conditions = new ArrayList<>(Lists.map(nulls, place -> Sql.of("{} is null", columns.get(place))));
        if (!known.isEmpty()) {
            conditions.add(Sql.of("({columns}) in (select {key} from {keys} k where {shape})")
                    .with("columns", Lists.map(known, columns::get))
                    .with("key", Lists.map(known, this::part))
                    .with("keys", Sql.table(table))
                    .with("shape", hasShape(nulls)));
        }
        return Clauses.all(conditions);
    }

    /** Whether the key k has NULL at just these places. */
    Sql hasShape(Set<Integer> nulls) {
        return shapes.size() == 1
                ? Clauses.ALWAYS
                : Clauses.all(Lists.generate(
                        values.size(), i -> Sql.of(nulls.contains(i) ? "{} is null" : "{} is not null", part(i))));
    }

    /** One part of the key k. */
    Sql part(int place) {
        return Sql.column("k", Clauses.keyNames(values.size()).get(place));
    }
}
