package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.parse.QueryParser;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/** Turns a query's text into a typed tree. One binder knows the names that the {@code with} clauses around some part of it give. */
public final class Binder {
    /** In a tree that is written out. */
    private static final int MOST_NODES = 5000;

    /**
     * A query, and what only its text can tell.
     *
     * @param select in a full order. A timestamp's offsets are not among its columns
     * @param offsets by the name of each timestamp column that has them
     * @param places by column, where the text gives it
     */
    public record Result(Select select, Map<String, Expression> offsets, Map<String, Integer> places) {}

    private final Context context;
    private final Tables tables;

    /** Each gives its rows anew, with columns of their own. */
    private final Map<String, Supplier<NamedRows>> named;

    private Binder(Context context, Tables tables, Map<String, Supplier<NamedRows>> named) {
        this.context = context;
        this.tables = tables;
        this.named = named;
    }

    /**
     * Binds a whole query. Where it gives no order, that is by its own columns from left to right.
     *
     * @throws ExpressionMistake for the first thing that is wrong with it
     */
    public static Result bind(String text, Tables tables, ZoneId timezone) {
        Context context = new Context(new Parts("c"), new Clocks(timezone), new HashMap<>());
        Bound query = new Binder(context, tables, Map.of()).subquery(QueryParser.read(text), Namespace.NONE);
        Map<String, Bound.Output> outputs = byName(query.outputs());
        Order order = query.order().keys().isEmpty()
                ? new Order(List.of(), context.clocks().ties(Lists.map(query.outputs(), Bound.Output::column)))
                : query.order();
        Map<String, Expression> offsets = new LinkedHashMap<>();
        outputs.forEach((name, output) ->
                context.clocks().instants().kept(output.column()).ifPresent(kept -> offsets.put(name, kept)));
        return new Result(
                new Select(
                        context.parts().shared(), query.rows(), Maps.mapValues(outputs, Bound.Output::column), order),
                offsets,
                Maps.mapValues(outputs, Bound.Output::offset));
    }

    /** A name that was made up gives way to the others. */
    private static Map<String, Bound.Output> byName(List<Bound.Output> outputs) {
        Set<String> taken = new HashSet<>();
        for (Bound.Output output : outputs) {
            if (output.isNamed() && !taken.add(output.name().toLowerCase(Locale.ROOT))) {
                throw new ExpressionMistake(
                        output.offset(),
                        "The result has two columns named " + Values.show(output.name())
                                + ". Leave one out, or rename it with 'as'.");
            }
        }
        return Maps.by(outputs, output -> output.isNamed() ? output.name() : Names.unused(output.name(), taken));
    }

    Context context() {
        return context;
    }

    /** A query inside a select that has these names. */
    Bound subquery(QuerySyntax syntax, Namespace outer) {
        Bound query = query(syntax, outer);

        if (Rels.nodes(query.rows()).count() > MOST_NODES) {
            throw Parts.tooLarge(syntax.offset(), "has more than " + MOST_NODES + " steps");
        }
        return query;
    }

    private Bound query(QuerySyntax syntax, Namespace outer) {
        if (syntax instanceof QuerySyntax.Block block) {
            return new BlockBinder(this, block, outer).bind(List.of(), OptionalLong.empty(), 0);
        }
        if (syntax instanceof QuerySyntax.Combined combined) {
            return new SetOperations(context)
                    .combine(
                            combined.operator(),
                            combined.operator().toString(),
                            Lists.map(combined.queries(), part -> query(part, outer)));
        }
        if (syntax instanceof QuerySyntax.Values values) {
            return new SetOperations(context)
                    .combine(
                            QuerySyntax.SetOperator.UNION_ALL,
                            "values",
                            Lists.map(values.rows(), row -> query(selecting(row), outer)));
        }
        QuerySyntax.Whole whole = (QuerySyntax.Whole) syntax;
        Binder inner = with(whole.with(), outer);
        if (whole.order().isEmpty() && whole.limit().isEmpty() && whole.skipped() == 0) {
            return inner.query(whole.body(), outer);
        }
        QuerySyntax.Block block = whole.body() instanceof QuerySyntax.Block own
                ? own
                : block(
                        List.of(new QuerySyntax.Star(Optional.empty(), whole.offset())),
                        Optional.of(new QuerySyntax.Derived(whole.body(), Optional.empty())),
                        whole.offset());
        return new BlockBinder(inner, block, outer).bind(whole.order(), whole.limit(), whole.skipped());
    }

    private static QuerySyntax selecting(List<Syntax> row) {
        List<QuerySyntax.Item> items = Lists.generate(
                row.size(),
                i -> new QuerySyntax.Value(
                        row.get(i),
                        Optional.of(Name.of("column" + (i + 1))),
                        row.get(i).offset()));
        return block(items, Optional.empty(), row.get(0).offset());
    }

    private static QuerySyntax.Block block(List<QuerySyntax.Item> items, Optional<QuerySyntax.From> from, int offset) {
        return new QuerySyntax.Block(
                false, items, from, Optional.empty(), List.of(), Optional.empty(), Map.of(), Optional.empty(), offset);
    }

    private Binder with(List<QuerySyntax.With> clauses, Namespace outer) {
        Binder binder = this;
        Set<String> given = new HashSet<>();
        for (QuerySyntax.With clause : clauses) {
            Name name = clause.alias().name();
            if (!given.add(name.name())) {
                throw new ExpressionMistake(
                        name.offset(), "Two queries here are named " + Values.show(name.name()) + ". Rename one.");
            }
            binder = new Binder(
                    context, tables, Maps.concat(binder.named, Map.of(name.name(), binder.define(clause, outer))));
        }
        return binder;
    }

    private Supplier<NamedRows> define(QuerySyntax.With clause, Namespace outer) {
        Supplier<NamedRows> anew = () -> subquery(clause.query(), outer).named().as(clause.alias());
        NamedRows rows = anew.get();
        if (!Rels.outer(rows.rows()).isEmpty()) {
            return anew;
        }
        String name = context.parts().share(rows.rows()).name();
        return () -> use(name, rows.entries());
    }

    private NamedRows use(String shared, List<NamedRows.Entry> defined) {
        Map<Reference, Reference> columns = new LinkedHashMap<>();
        List<NamedRows.Entry> entries = new ArrayList<>();
        String relation = context.parts().relation();
        Set<String> taken = new HashSet<>();
        for (NamedRows.Entry entry : defined) {
            Reference own = new Reference(
                    relation, Names.unused(entry.name(), taken), entry.column().type());
            columns.put(own, entry.column());
            if (context.clocks().hasOffsets(entry.column())) {
                columns.put(context.clocks().keep(own), Clocks.beside(entry.column()));
            }
            entries.add(NamedRows.Entry.of(entry.name(), own));
        }
        return new NamedRows(new Rel.Shared(shared, columns), entries);
    }

    /** A name after {@code from} or {@code join}. */
    NamedRows table(Name name) {
        Supplier<NamedRows> query = named.get(name.dotted());
        if (query != null) {
            return query.get();
        }
        NamedRows table = tables.open(name, named.keySet(), context.parts());
        context.clocks().note(Rels.columns(table.rows()));
        return table;
    }
}
