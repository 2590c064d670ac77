package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.rewrite.Rewriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.spi.backend.Dialect;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a tree as one SELECT. Filters, computed columns and joins go into one query for as long as they can. */
public final class SqlWriter {
    /** One engine unites 500 queries at most. */
    private static final int MOST_BRANCHES = 100;

    private final Select select;
    private final Dialect dialect;
    private final Nesting nesting;
    private final JoinWriter joins;
    private final Map<String, List<Rel.Shared>> uses;

    private SqlWriter(Select select, Dialect dialect) {
        this.select = select;
        this.dialect = dialect;
        nesting = new Nesting(dialect, select);
        joins = new JoinWriter(dialect, nesting);
        uses = select.uses();
    }

    public static Sql write(Select select, Dialect dialect) {
        return new SqlWriter(Rewriter.rewrite(select, dialect.constructs()), dialect).whole();
    }

    private Sql whole() {
        List<Sql> with = select.shared().keySet().stream()
                .filter(this::isNamed)
                .map(this::definition)
                .toList();
        Order order = isOneRow(select.rows()) ? Order.NONE : select.order();
        List<Expression> used = Lists.concat(List.copyOf(select.columns().values()), order.values());
        Optional<Rel.Limit> last =
                lastLimit(select.rows()).filter(limit -> limit.order().equals(order));
        Block rows = input(last.isPresent() ? withoutLastLimit(select.rows()) : select.rows(), Set.of(), used);
        List<Sql> columns = Lists.map(
                select.columns().entrySet(),
                column -> Sql.of("{} as {}", render(rows, column.getValue()), Sql.name(column.getKey())));
        Sql limit =
                last.map(only -> Sql.of("\nlimit {}", Sql.number(only.count()))).orElse(Sql.EMPTY);
        Sql query = Sql.join("", List.of(rows.select(columns), orderBy(rows, order), limit));
        return with.isEmpty() ? query : Sql.of("with {}\n{}", Sql.join(",\n", with), query);
    }

    private static boolean isOneRow(Rel rel) {
        return (rel instanceof Rel.Compute || rel instanceof Rel.Filter)
                ? isOneRow(Rels.inputs(rel).get(0))
                : rel instanceof Rel.Group group && group.keys().isEmpty();
    }

    /** A limit can end the whole query, unless what is computed after it could fail on the rows that it leaves out. */
    private static Optional<Rel.Limit> lastLimit(Rel rel) {
        if (rel instanceof Rel.Compute compute
                && compute.values().values().stream().noneMatch(Expressions::canFailWithin)) {
            return lastLimit(compute.input());
        }
        return rel instanceof Rel.Limit limit ? Optional.of(limit) : Optional.empty();
    }

    private static Rel withoutLastLimit(Rel rel) {
        return rel instanceof Rel.Limit limit ? limit.input() : Rels.mapInputs(rel, SqlWriter::withoutLastLimit);
    }

    /** Rows that are used only once are written where they are used. */
    private boolean isNamed(String shared) {
        return Maps.get(uses, shared).size() > 1;
    }

    private Set<Reference> columnsOf(String shared) {
        return Rels.used(Lists.flatMap(
                Maps.get(uses, shared), use -> List.copyOf(use.columns().values())));
    }

    private Sql definition(String shared) {
        Set<Reference> columns = columnsOf(shared);
        Block rows = block(Maps.get(select.shared(), shared), columns);
        return dialect.computedOnce(
                Sql.name(shared), rows.select(Nesting.listed(Maps.of(columns, column -> render(rows, column)))));
    }

    /** Rows that have some columns, and over which some expressions can be written. */
    private Block input(Rel rel, Set<Reference> needed, Collection<? extends Expression> expressions) {
        Set<Reference> all = Rels.usedWith(needed, expressions);
        Block rows = block(rel, all);
        return rows.swells(expressions) ? nesting.fence(rows, all) : rows;
    }

    private Block block(Rel rel, Set<Reference> needed) {
        if (rel instanceof Rel.Filter filter) {
            return filter(filter, needed);
        }
        if (rel instanceof Rel.Compute compute) {
            return input(compute.input(), needed, compute.values().values()).adding(compute.values());
        }
        if (rel instanceof Rel.Join join) {
            return joins.write(
                    join,
                    input(join.left(), needed, join.on()),
                    input(join.right(), needed, join.on()),
                    Rels.usedWith(needed, join.on()));
        }
        if (rel instanceof Rel.Union union) {
            return union(union);
        }
        if (rel instanceof Rel.Group group) {
            return group(group);
        }
        if (rel instanceof Rel.Window window) {
            return window(window, needed);
        }
        if (rel instanceof Rel.Limit limit) {
            return limit(limit, needed);
        }
        return rel instanceof Rel.Shared shared ? shared(shared) : table(rel);
    }

    private Block table(Rel rel) {
        if (rel instanceof Rel.Scan scan) {
            String alias = nesting.alias(scan.alias());
            return Block.of(Sql.table(scan.table()), alias, Maps.of(scan.columns(), Reference::column), 1)
                    .settled(alias);
        }
        if (rel instanceof Rel.Given given) {
            List<Sql> columns =
                    given.columns().isEmpty() ? List.of(Sql.raw("1 as _one")) : Nesting.listed(given.columns());
            return nesting.from(
                    Sql.of("select {}\n{}", Sql.list(columns), given.from()),
                    given.columns().keySet(),
                    1);
        }
        Rel.Rows rows = (Rel.Rows) rel;
        Sql literals = rows.columns().isEmpty()
                ? Sql.raw("select 1 as _one")
                : dialect.rows(
                        List.copyOf(Nesting.names(rows.columns()).values()),
                        Lists.map(rows.rows(), row -> Lists.map(row, dialect::render)));
        return nesting.from(literals, rows.columns(), 1);
    }

    private Block shared(Rel.Shared use) {
        Set<Reference> columns = columnsOf(use.name());
        Block rows = isNamed(use.name())
                ? Block.of(Sql.name(use.name()), nesting.alias("q"), Nesting.names(columns), 1)
                : block(Maps.get(select.shared(), use.name()), columns);
        return rows.renamed(use.columns());
    }

    /** Engines test conditions as early as they can, so one that can fail is kept from the rows that the query has dropped by then. */
    private Block filter(Rel.Filter filter, Set<Reference> needed) {
        Block rows = input(filter.input(), needed, filter.conditions());
        Map<Boolean, List<Expression>> canFail = filter.conditions().stream()
                .collect(Collectors.partitioningBy(condition -> Expressions.canFailWithin(rows.resolve(condition))));
        List<Expression> failing = Maps.get(canFail, true);
        Block safe = where(rows, Maps.get(canFail, false));
        if (failing.isEmpty()) {
            return safe;
        }
        return where(
                safe.canGuard(Lists.map(failing, safe::resolve))
                        ? safe
                        : nesting.fence(safe, Rels.usedWith(needed, failing)),
                failing);
    }

    private Block where(Block rows, List<Expression> conditions) {
        List<Expression> resolved = Lists.map(conditions, rows::resolve);
        return rows.where(
                joins.conditions(rows.guards().map(Block.Guards::conditions).orElse(List.of()), resolved),
                Optional.of(resolved));
    }

    private Block union(Rel.Union union) {
        List<Sql> branches = Lists.map(union.branches(), branch -> {
            Block rows = input(branch.rows(), Set.of(), branch.values());
            Map<Reference, Sql> values = new LinkedHashMap<>();
            union.columns()
                    .forEach(column ->
                            values.put(column, render(rows, branch.values().get(values.size()))));
            return rows.select(Nesting.listed(values));
        });
        return nesting.from(united(branches), union.columns(), 1);
    }

    private Sql united(List<Sql> branches) {
        if (branches.size() <= MOST_BRANCHES) {
            return Sql.join("\nunion all\n", branches);
        }
        List<Sql> halves = List.of(
                united(branches.subList(0, branches.size() / 2)),
                united(branches.subList(branches.size() / 2, branches.size())));
        return united(
                Lists.map(halves, half -> Sql.of("select * from (\n{}\n) {}", half, Sql.name(nesting.alias("q")))));
    }

    private Block group(Rel.Group group) {
        Block rows = input(group.input(), Set.of(), Rels.expressions(group));
        Map<Reference, Sql> values = Maps.mapValues(
                Maps.<Reference, Expression>concat(group.keys(), group.aggregates()), value -> render(rows, value));
        Sql groupBy = group.keys().isEmpty()
                ? Sql.EMPTY
                : Sql.of(
                        "\n{}",
                        dialect.fill(
                                Template.GROUP_BY,
                                Sql.list(Lists.generate(group.keys().size(), i -> Sql.number(i + 1)))));
        return nesting.from(Sql.of("{}{}", rows.select(Nesting.listed(values)), groupBy), values.keySet(), 1);
    }

    private Block window(Rel.Window window, Set<Reference> needed) {
        WindowKeys ready = new WindowKeys(input(window.input(), needed, Rels.expressions(window)), window.calls())
                .readyFor(dialect.constructs(), nesting, needed);
        Block rows = ready.rows();
        WindowWriter windows = new WindowWriter(dialect);
        Map<Reference, Sql> values = nesting.carried(rows, needed);
        ready.calls().forEach((column, call) -> values.put(column, windows.write(call.map(rows::resolve))));
        return nesting.from(Sql.of("{}{}", rows.select(Nesting.listed(values)), windows.clause()), values.keySet(), 1);
    }

    private Block limit(Rel.Limit limit, Set<Reference> needed) {
        Block rows = input(limit.input(), needed, limit.order().values());
        Map<Reference, Sql> values = nesting.carried(rows, needed);
        return nesting.limited(
                Sql.of("{select}{order}\nlimit {count}")
                        .with("select", rows.select(Nesting.listed(values)))
                        .with("order", orderBy(rows, limit.order()))
                        .with("count", limit.count()),
                values.keySet());
    }

    private Sql orderBy(Block rows, Order order) {
        List<Sql> items =
                WindowWriter.sorted(Lists.map(order.all(), key -> key.of(rows.resolve(key.value()))), dialect);
        return items.isEmpty() ? Sql.EMPTY : Sql.of("\norder by {}", Sql.list(items));
    }

    private Sql render(Block rows, Expression value) {
        return dialect.render(rows.resolve(value));
    }
}
