package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Inference;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.parse.QueryParser;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.sql.Table;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a model into a star, or reports all of its mistakes together. */
public final class Resolver {
    /** Stands for the unit of a source that has none now, and has the columns of its staged table. */
    public static final String NO_UNIT = "the staged table";

    /** Stands for the unit of an incremental source that has never had one, and has the declared columns. */
    public static final String NO_FILE_YET = "the declared columns";

    private static final int DEEPEST_SNOWFLAKE = 30;

    private final Mistakes mistakes;
    private final Map<String, Optional<SourceScope>> sources = new LinkedHashMap<>();
    private final Map<String, Optional<Dimension>> dimensions = new LinkedHashMap<>();
    private final List<Fact> facts = new ArrayList<>();
    private final List<Hierarchy> hierarchies = new ArrayList<>();
    private final Map<String, Word> factNames = new LinkedHashMap<>();
    private final Map<String, DimensionModel> written = new LinkedHashMap<>();
    private final Set<String> resolving = new LinkedHashSet<>();
    private final Map<String, Map<String, String>> renames = new LinkedHashMap<>();

    private final Model model;
    private final ZoneId timezone;
    private final Set<String> inferred;

    /**
     * Resolves as much as can be, and adds what is wrong to the model's mistakes.
     *
     * @param fields by source and then by unit, its columns; a source that could not be looked at is left out
     * @param inputs by source, the sources that its query reads
     * @param order the sources' names, each after those
     */
    public Resolver(
            Model model,
            Map<String, Map<String, List<Field>>> fields,
            Function<String, List<String>> inputs,
            List<String> order) {
        this.model = model;
        timezone = model.timezone();
        inferred = model.inferredDimensions();
        mistakes = model.mistakes();
        Map<String, SourceModel> byName =
                Maps.by(model.sources(), source -> source.name().text());
        byName.keySet().forEach(name -> sources.put(name, Optional.empty()));
        for (String name : order) {
            SourceModel source = Maps.get(byName, name);
            NameRules.checkLength(TableNames.staging(name), source.name(), mistakes);
            sources.put(
                    name,
                    Optional.ofNullable(fields.get(name)).flatMap(units -> scope(source, units, inputs.apply(name))));
        }
        model.dimensions().forEach(dimension -> written.put(dimension.name().text(), dimension));
        model.dimensions().forEach(dimension -> dimension(dimension.name()));
        for (FactModel fact : model.factsAndBridges()) {
            new FactResolver(fact, model.timezone(), mistakes)
                    .resolve(this::source, this::dimension)
                    .ifPresent(resolved -> {
                        facts.add(resolved);
                        factNames.put(resolved.tableName(), fact.name());
                        noteRenames(resolved.table(), fact.columns());
                    });
        }
    }

    /** A transform's columns are those that its query turns out to have. */
    private Optional<SourceScope> scope(SourceModel source, Map<String, List<Field>> units, List<String> inputs) {
        if (source.select().isEmpty()) {
            return Optional.of(new SourceScope(source, units, inputs, Optional.empty(), timezone, mistakes));
        }
        TransformResolver transforms =
                new TransformResolver(model.sourceNames(), name -> Maps.get(sources, name), timezone);
        return source.select().get().read(mistakes, transforms::bind).map(query -> {
            use(query.select());
            List<Staging> read = inputs.stream()
                    .flatMap(name -> Maps.get(sources, name).stream())
                    .map(SourceScope::staging)
                    .toList();
            SourceScope.BoundTransform bound = new SourceScope.BoundTransform(
                    query, Transform.Derivation.of(read).through(source.select().get()));
            return new SourceScope(
                    source, TransformResolver.fields(query), inputs, Optional.of(bound), timezone, mistakes);
        });
    }

    /** Marks the sources' columns that a query uses. Call this before {@link #star}. */
    public void use(Select query) {
        Map<String, Set<String>> used = Pruning.columnsUsed(query);
        sources.values().stream()
                .flatMap(Optional::stream)
                .forEach(scope -> scope.use(used.getOrDefault(scope.staging().tableName(), Set.of())));
    }

    /** The star of a model whose sources were all looked at, without its marts. */
    public Star star() {
        mistakes.failIfAny();
        List<SourceScope> scopes = Lists.map(sources.values(), Optional::orElseThrow);
        scopes.forEach(SourceScope::requireUsedColumns);
        useWhatQueriesName(scopes);
        Star star = resolved();
        LoadOrder.circular(star).forEach(this::refuse);
        mistakes.failIfAny();
        return star;
    }

    /** The tables that could be resolved, whatever is wrong with the others. It has no marts. */
    public Star resolved() {
        return new Star(
                model.name(),
                Lists.concat(
                        sources.values().stream()
                                .flatMap(Optional::stream)
                                .map(SourceScope::staging)
                                .toList(),
                        dimensions.values().stream().flatMap(Optional::stream).toList(),
                        facts,
                        hierarchies),
                renames);
    }

    /**
     * The sources that were looked at, of a model whose others were not. A table that needs one of the others cannot be
     * resolved, so it is taken to use each column that it names.
     */
    public List<Staging> stagings() {
        mistakes.failIfAny();
        List<SourceScope> scopes =
                sources.values().stream().flatMap(Optional::stream).toList();
        scopes.forEach(SourceScope::requireUsedColumns);
        Stream.concat(
                        model.dimensions().stream()
                                .map(DimensionModel::name)
                                .filter(name -> dimension(name).isEmpty()),
                        model.factsAndBridges().stream()
                                .map(FactModel::name)
                                .filter(name -> !factNames.containsValue(name)))
                .map(model.wording()::mentions)
                .forEach(named -> scopes.stream()
                        .filter(scope -> named.test(scope.name()))
                        .forEach(scope -> scope.assumeUsed(named)));
        useWhatQueriesName(scopes);
        Stream.concat(
                        model.sources().stream()
                                .filter(source ->
                                        Maps.get(sources, source.name().text()).isEmpty())
                                .map(SourceModel::select),
                        model.queries().stream().map(SavedQuery::select))
                .flatMap(Optional::stream)
                .forEach(select -> select.read(mistakes, QueryParser::tablesIn).orElse(List.of()).stream()
                        .flatMap(table ->
                                TableRows.source(table, sources.keySet())
                                        .flatMap(name -> Maps.get(sources, name))
                                        .stream())
                        .forEach(scope -> scope.assumeUsed(select.mentions())));
        return Lists.map(scopes, SourceScope::staging);
    }

    /** A database's bad value is NULL in a column that is not used, and a query would count on that unseen. */
    private void useWhatQueriesName(List<SourceScope> scopes) {
        model.sources().stream()
                .filter(source -> source.query().isPresent())
                .map(source -> model.wording().mentions(source.name()))
                .forEach(named -> scopes.stream()
                        .filter(scope -> named.test(TableNames.staging(scope.name())))
                        .forEach(scope -> scope.assumeUsed(named)));
    }

    private void refuse(Inference circular) {
        mistakes.add(
                Objects.requireNonNull(factNames.get(circular.node().tableName())),
                "the role " + Values.show(circular.role().role()) + " infers members of "
                        + Inference.target(circular.role())
                        + " from this fact's groups, but the fact is grouped by a dimension that needs those members first."
                        + " Give this role another `missing`, or give `missing: infer` to the dimensions' roles that look them up.");
    }

    /** By unit, how it fills a source's staged columns. */
    public Map<String, List<Mapping>> mappings(String source) {
        return sources.getOrDefault(source, Optional.empty()).orElseThrow().mappings();
    }

    public List<String> warnings() {
        return sources.values().stream()
                .flatMap(Optional::stream)
                .flatMap(source -> source.warnings().stream())
                .toList();
    }

    /** A former name that is still in use would not tell a warehouse that has had the rename from one that has not. */
    private void noteRenames(Table table, List<Definition> columns) {
        Map<String, String> formerNames = new LinkedHashMap<>();
        for (Definition column : columns) {
            column.renamedFrom().ifPresent(former -> {
                if (table.columnNames().contains(former.text())) {
                    mistakes.add(
                            former,
                            table.name() + " still has a column " + Values.show(former.text())
                                    + ". To use a name again, build with the rename alone first, and then remove `renamed_from`.");
                } else if (formerNames.containsValue(former.text())) {
                    mistakes.add(
                            former,
                            "two columns are renamed from " + Values.show(former.text())
                                    + ". Keep one `renamed_from`.");
                }
                formerNames.put(column.name().text(), former.text());
            });
        }
        renames.put(table.name(), formerNames);
    }

    private void checkOrders(Table dimension, List<Definition> columns) {
        List<String> names = Lists.filter(dimension.columnNames(), name -> !name.startsWith("_"));
        columns.stream()
                .flatMap(column -> column.sortBy().stream())
                .filter(other -> !names.contains(other.text()))
                .forEach(other -> mistakes.addUnknown("column", other, names));
    }

    private void addHierarchy(Dimension dimension, RoleModel parent) {
        if (dimension instanceof Dimension.Minted minted && !minted.parent().isEmpty()) {
            Hierarchy hierarchy = Hierarchy.of(minted, parent.missing());
            NameRules.checkLength(hierarchy.tableName(), parent.name(), mistakes);
            if (minted.keyColumn().equals(Hierarchy.ANCESTOR_KEY.name())) {
                mistakes.add(
                        parent.name(),
                        "a dimension with a `parent` has a role named ancestor, so it cannot have that name itself. Rename it.");
            }
            if (Lists.map(model.bridges(), TableNames::of).contains(hierarchy.tableName())) {
                mistakes.add(
                        parent.name(),
                        "`parent` makes the table " + hierarchy.tableName()
                                + ", and so does one of the `bridges`. Rename that bridge.");
            }
            hierarchies.add(hierarchy);
        }
    }

    private Optional<SourceScope> source(Word name) {
        if (!sources.containsKey(name.text())) {
            mistakes.addUnknown("source", name, sources.keySet());
        }
        return sources.getOrDefault(name.text(), Optional.empty());
    }

    /** A dimension is resolved when it is first needed, so each comes after those that it points at. */
    private Optional<Dimension> dimension(Word name) {
        DimensionModel model = written.get(name.text());
        if (model == null) {
            mistakes.addUnknown("dimension", name, written.keySet());
        } else if (resolving.contains(name.text()) || resolving.size() >= DEEPEST_SNOWFLAKE) {
            String problem =
                    resolving.contains(name.text()) ? "form a cycle" : "nest more than " + DEEPEST_SNOWFLAKE + " deep";
            mistakes.add(
                    name,
                    "the dimensions " + problem + ": " + String.join(" -> ", resolving) + " -> " + name.text()
                            + ". Use a `join` to copy the other row's columns instead"
                            + (resolving.size() == 1 ? ", or `parent` for a hierarchy." : "."));
        } else if (!dimensions.containsKey(name.text())) {
            resolving.add(name.text());
            Optional<Dimension> resolved = new DimensionResolver(
                            model, inferred.contains(name.text()), timezone, this::dimension, mistakes)
                    .resolve(this::source);
            resolving.remove(name.text());
            dimensions.put(name.text(), resolved);
            resolved.ifPresent(dimension -> {
                noteRenames(dimension.table(), model.columns());
                checkOrders(dimension.table(), model.columns());
                model.parent().ifPresent(parent -> addHierarchy(dimension, parent));
            });
        }
        return dimensions.getOrDefault(name.text(), Optional.empty());
    }
}
