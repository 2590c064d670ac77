package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.resolve.NameRules;
import dev.loadstar.internal.graph.resolve.TableRows;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.rewrite.Extent;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A model's saved queries over some tables, and the marts that they make. Each is resolved when it is first needed. Not thread-safe. */
public final class SavedQueries {
    private static final int LONGEST_CHAIN = 30;

    private final Model model;
    private final Map<String, Table> tables;
    private final Mistakes mistakes;
    private final boolean isBuilt;
    private final Map<String, Optional<SavedSelect>> selects = new HashMap<>();
    private final Set<String> resolving = new LinkedHashSet<>();

    /** {@code isBuilt} says that the tables are a warehouse's. Otherwise one that the model has and they lack has a mistake of its own. */
    public SavedQueries(Model model, Collection<Table> tables, Mistakes mistakes, boolean isBuilt) {
        this.model = model;
        this.tables = Maps.by(tables, Table::name);
        this.mistakes = mistakes;
        this.isBuilt = isBuilt;
    }

    /** Empty for a query of another kind, or after a mistake. */
    public Optional<SavedSelect> select(SavedQuery query) {
        String name = query.name().text();
        if (!selects.containsKey(name)) {
            resolving.add(name);
            selects.put(
                    name,
                    query.select().flatMap(select -> select.read(mistakes, text -> bind(text, query.materialize()))));
            resolving.remove(name);
        }
        return Maps.get(selects, name);
    }

    private SavedSelect bind(String text, boolean isMart) {
        Set<String> reads = new LinkedHashSet<>();
        Binder.Result query = Binder.bind(
                text,
                (table, others, parts) -> {
                    NamedRows rows = open(table, others, new TableRows(parts));
                    Rels.nodes(rows.rows()).forEach(node -> {
                        if (node instanceof Rel.Scan scan && !TableNames.isControl(scan.table())) {
                            reads.add(scan.table());
                        }
                    });
                    return rows;
                },
                model.timezone());
        query.places().forEach((column, offset) -> {
            if (column.isEmpty()
                    || column.getBytes(StandardCharsets.UTF_8).length > Names.LONGEST
                    || (isMart && !column.matches("\\p{L}[\\p{L}\\p{N}_]*"))) {
                throw new ExpressionMistake(
                        offset,
                        "The name of a column takes 1 to " + Names.LONGEST + " bytes"
                                + (isMart ? ", and in a mart only letters, and after the first also digits and _" : "")
                                + ". Rename it with 'as'.");
            }
        });
        Extent.check(query.select());
        return new SavedSelect(query.select(), List.copyOf(reads));
    }

    private NamedRows open(Name name, Collection<String> others, TableRows rows) {
        Map<String, Supplier<NamedRows>> star = new LinkedHashMap<>();
        model.dimensions().stream()
                .map(dimension -> TableNames.dimension(dimension.name().text()))
                .forEach(table -> star.put(table, () -> rows.stored(table(table, name))));
        for (FactModel fact : model.facts()) {
            String table = TableNames.fact(fact.name().text());
            star.put(table, () -> rows.stored(table(table, name)));
            star.putIfAbsent(
                    TableNames.flatView(fact.name().text()),
                    () -> rows.flat(
                            FlatView.of(table(table, name), tables).orElseThrow(() -> missing(name.name(), name))));
        }
        TableNames.in(model).forEach((table, kind) -> {
            if (kind == Table.Kind.BRIDGE) {
                star.put(table, () -> rows.stored(table(table, name)));
            }
        });
        Lists.filter(model.queries(), SavedQuery::materialize)
                .forEach(query ->
                        star.put(TableNames.mart(query.name().text()), () -> rows.stored(martTable(query, name))));
        if (star.containsKey(name.dotted())) {
            return star.get(name.dotted()).get();
        }
        String source = TableRows.source(name, model.sourceNames())
                .orElseThrow(() -> unknown(
                        name, Lists.concat(List.copyOf(others), List.copyOf(star.keySet()), model.sourceNames())));
        SourceModel written = model.sources().stream()
                .filter(one -> one.name().text().equals(source))
                .findFirst()
                .orElseThrow();
        return rows.staged(name, table(TableNames.staging(source), name), written, Set::of);
    }

    private ExpressionMistake unknown(Name name, List<String> valid) {
        return model.queries().stream()
                .filter(query -> query.name().text().equals(name.dotted())
                        || TableNames.mart(query.name().text()).equals(name.dotted()))
                .findFirst()
                .map(query -> new ExpressionMistake(
                        name.offset(),
                        "A saved query is read through its mart. "
                                + (query.materialize() ? "Write " : "Give it `materialize: true`, and write ")
                                + TableNames.mart(query.name().text()) + "."))
                .orElseGet(() -> TableRows.unknown(name, valid));
    }

    private Table table(String table, Name name) {
        return Optional.ofNullable(tables.get(table)).orElseThrow(() -> missing(table, name));
    }

    private RuntimeException missing(String table, Name name) {
        return isBuilt
                ? new ExpressionMistake(name.offset(), table + " is not in the warehouse yet. Run `loadstar build`.")
                : new SelectText.UnknownInput();
    }

    private Table martTable(SavedQuery query, Name name) {
        String wanted = query.name().text();
        if (query.sql().isPresent()) {
            throw new ExpressionMistake(
                    name.offset(),
                    "Only the engine knows the columns of " + name.name()
                            + ", which is written in `sql`. Write that query in `select`, or this one in `sql`.");
        }
        if (resolving.contains(wanted) || resolving.size() >= LONGEST_CHAIN) {
            throw new ExpressionMistake(
                    name.offset(),
                    "The marts "
                            + (resolving.contains(wanted)
                                    ? "form a cycle"
                                    : "read one another more than " + LONGEST_CHAIN + " deep")
                            + ": " + String.join(" -> ", resolving) + " -> " + wanted
                            + ". Have one of them read the star instead.");
        }
        // A question is compiled only if it is known to have no mistake.
        boolean usable = query.select().isPresent()
                || isBuilt
                || (mistakes.isEmpty()
                        && tables.keySet()
                                .containsAll(Lists.map(
                                        model.facts(),
                                        fact -> TableNames.fact(fact.name().text()))));
        return (usable ? mart(query) : Optional.<Mart.Typed>empty())
                .orElseThrow(SelectText.UnknownInput::new)
                .table();
    }

    /** Empty for a query in the engine's own SQL, or after a mistake. */
    public Optional<Mart.Typed> mart(SavedQuery query) {
        NameRules names = new NameRules(Table.Kind.MART, query.name(), model.timezone(), mistakes);
        return query.question()
                .map(question -> asked(names, question))
                .or(() -> select(query).map(saved -> {
                    Select stored = saved.stored();
                    return new Mart.Typed(
                            Table.mart(names.table(), new SavedSelect(stored, saved.reads()).columns()),
                            stored,
                            saved.reads(),
                            false);
                }));
    }

    private Mart.Typed asked(NameRules names, Question question) {
        CompiledQuestion compiled = new Metrics(model, tables.values()).compile(question);
        List<Word> origins = Lists.concat(question.by(), question.metrics());
        List<Column> columns = new ArrayList<>();
        for (Heading heading : compiled.headings()) {
            names.claim(heading.column(), origins.get(columns.size()));
            columns.add(new Column(heading.column(), heading.type()));
        }
        return new Mart.Typed(
                Table.mart(names.table(), columns), compiled.select(), List.copyOf(compiled.tables()), true);
    }
}
