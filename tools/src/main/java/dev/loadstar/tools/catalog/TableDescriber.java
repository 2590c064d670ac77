package dev.loadstar.tools.catalog;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.resolve.TableRows;
import dev.loadstar.internal.metric.CompiledQuestion;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.QueryModel;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.Wording;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.query.parse.QueryParser;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Place;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.Transforms;
import dev.loadstar.tools.catalog.Entity.Field;
import dev.loadstar.tools.catalog.Entity.Kind;
import dev.loadstar.tools.lineage.StagedModel;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes each table from the model and from the shape that the warehouse has recorded. */
final class TableDescriber {
    private static final InputModel NO_INPUT =
            new InputModel(Optional.empty(), List.of(), List.of(), Optional.empty(), List.of());

    private final OpenWarehouse warehouse;
    private final StagedModel staged;
    private final State state;
    private final Map<String, Derived> derived;
    private final Wording wording;
    private final Clauses clauses;

    TableDescriber(OpenWarehouse warehouse, StagedModel staged) {
        this.staged = staged;
        this.warehouse = warehouse;
        state = warehouse.state();
        derived = warehouse.derived();
        wording = warehouse.model().wording();
        clauses = new Clauses(wording);
    }

    List<Entity> entities() {
        Model model = warehouse.model();
        return Stream.of(
                        model.facts().stream().map(this::fact),
                        model.dimensions().stream().map(this::dimension),
                        model.bridges().stream().map(this::bridge),
                        model.dimensions().stream()
                                .flatMap(dimension -> dimension.parent().stream())
                                .map(this::ancestors),
                        model.queries().stream().filter(SavedQuery::materialize).map(this::mart),
                        model.sources().stream()
                                .map(source ->
                                        Transforms.isTransform(source, model) ? transform(source) : source(source)))
                .flatMap(entities -> entities)
                .toList();
    }

    /** The tables that a saved query reads; none if it cannot be answered. */
    List<String> inputs(SavedQuery query) {
        return staged.typed(query).map(Mart.Typed::reads).orElseGet(() -> named(query.sql()));
    }

    private Optional<CompiledQuestion> compiled(SavedQuery query) {
        try {
            return query.question().map(warehouse.metrics()::compile);
        } catch (LoadstarException e) {
            // Its card on the dashboard says why.
            return Optional.empty();
        }
    }

    /** The built tables that a query in SQL names. */
    private List<String> named(Optional<QueryModel> sql) {
        return sql.flatMap(query -> query.of().apply(warehouse.backend())).stream()
                .flatMap(text -> SqlLexer.PORTABLE.read(text.text()).tokens().stream())
                .map(token -> token.text().replace("\"", "").toLowerCase(Locale.ROOT))
                .map(name -> derived.containsKey(name) ? factBehind(name).orElse(name) : name)
                .filter(name -> state.shapes().containsKey(name) || derived.containsKey(name))
                .distinct()
                .toList();
    }

    private Optional<String> factBehind(String flatView) {
        return state.shapes().values().stream()
                .filter(table -> table.kind() == Table.Kind.FACT
                        && flatView.equals(TableNames.flatView(TableNames.inModel(table))))
                .map(Table::name)
                .findFirst();
    }

    private Entity fact(FactModel fact) {
        String grain = wording.option(fact.name(), "grain").orElse("");
        Parts parts = new Parts(fact.input(), fact.key(), List.of(), fact.roles(), fact.columns(), fact.checks());
        return entity(TableNames::fact, fact.name(), Kind.FACT, grain, inputs(fact.input()), parts);
    }

    private Entity bridge(FactModel bridge) {
        String pair = bridge.roles().stream().map(role -> role.name().text()).collect(Collectors.joining(" and "));
        Optional<Word> weight = wording.option(bridge.name(), "weight").map(Word::asked);
        List<Definition> columns = List.of(new Definition(Word.asked(FactModel.WEIGHT), weight, true));
        Parts parts = new Parts(bridge.input(), bridge.key(), List.of(), bridge.roles(), columns, bridge.checks());
        return entity(
                any -> TableNames.of(bridge),
                bridge.name(),
                Kind.BRIDGE,
                "one row per pair of " + pair,
                inputs(bridge.input()),
                parts);
    }

    private Entity ancestors(RoleModel parent) {
        Word dimension = parent.dimension();
        List<RoleModel> roles = Lists.map(
                List.of(dimension, Word.asked(Hierarchy.ANCESTOR)),
                role -> new RoleModel(role, dimension, List.of(), Optional.empty(), parent.missing(), true));
        return entity(
                name -> TableNames.of(Table.Kind.BRIDGE, name),
                Word.asked(TableNames.ancestors(dimension.text())),
                Kind.BRIDGE,
                "one row per " + dimension.text() + " and each of its ancestors, itself included",
                List.of(TableNames.dimension(dimension.text())),
                new Parts(NO_INPUT, List.of(), List.of(), roles, List.of(), List.of()));
    }

    private Entity dimension(DimensionModel dimension) {
        InputModel input = NO_INPUT;
        List<RoleModel> roles = List.of();
        List<Word> history = List.of();
        String key = dimension.key().stream().map(wording::of).collect(Collectors.joining(", "));
        String summary = "one row per " + key;
        if (dimension.members() instanceof DimensionModel.Sourced sourced) {
            input = sourced.input();
            roles = sourced.roles();
            history = sourced.history();
            summary = sourced.junk()
                    ? "one row per combination of " + key
                    : history.isEmpty() ? summary : summary + " and version";
        } else if (dimension.members() instanceof DimensionModel.Listed listed) {
            roles = listed.roles();
            summary += ", listed in the model";
        } else if (dimension.members() instanceof DimensionModel.Ticks ticks) {
            summary = "one row per " + ticks.name().toLowerCase(Locale.ROOT) + " of the day";
        } else {
            summary = "one row per day";
        }
        Parts parts = new Parts(input, dimension.key(), history, roles, dimension.columns(), dimension.checks());
        return entity(TableNames::dimension, dimension.name(), Kind.DIMENSION, summary, inputs(input), parts);
    }

    private Entity mart(SavedQuery query) {
        String table = TableNames.mart(query.name().text());
        Optional<Derived> built = Optional.ofNullable(derived.get(table))
                .filter(mart -> state.relations().contains(table));
        List<Heading> headings = compiled(query).map(CompiledQuestion::headings).orElse(List.of());
        Map<String, String> types = new HashMap<>();
        staged.typed(query)
                .ifPresent(mart -> mart.table()
                        .columns()
                        .forEach(
                                column -> types.put(column.name(), column.type().toString())));
        List<Field> columns = built.stream()
                .flatMap(mart -> mart.columns().stream())
                .filter(name -> query.select().isEmpty() || !name.equals(Table.ROW.name()))
                .map(name -> {
                    Optional<Heading> heading = headings.stream()
                            .filter(candidate -> candidate.column().equals(name))
                            .findFirst();
                    return new Field(
                            name,
                            types.getOrDefault(name, ""),
                            List.of(),
                            heading.map(Heading::name).orElse(""),
                            Optional.empty(),
                            heading.flatMap(Heading::description));
                })
                .toList();
        return new Entity(
                table,
                query.name().text(),
                Kind.MART,
                "the rows of the query " + query.name().text(),
                query.description(),
                built.map(Derived::rows),
                inputs(query),
                List.of(),
                columns,
                List.of(),
                List.of(),
                List.of(),
                query.select().map(select -> Secrets.mask(select.written())));
    }

    /** Without a variable that it uses, a select in the model can still be shown, and tells which tables it reads. */
    private Entity transform(SourceModel transform) {
        Optional<String> written =
                transform.select().map(SelectText::written).or(() -> wording.option(transform.name(), "select"));
        Model model = warehouse.model();
        Function<String, List<String>> reads = text -> QueryParser.tablesIn(text).stream()
                .flatMap(table -> TableRows.source(table, model.sourceNames()).stream())
                .map(TableNames::staging)
                .distinct()
                .toList();
        List<String> inputs = transform
                .select()
                .or(() -> written.map(text -> new SelectText(
                        text, text, Place.FILE_NAME, offset -> transform.name().place())))
                .flatMap(select -> select.read(model.mistakes().copy(), reads))
                .orElse(List.of());
        String origin = wording.option(transform.name(), "file")
                .map(file -> "the select in " + fileName(file))
                .orElse("a select in the model");
        Parts parts = new Parts(NO_INPUT, transform.key(), List.of(), List.of(), List.of(), transform.checks());
        return entity(TableNames::staging, transform.name(), Kind.TRANSFORM, origin, inputs, parts)
                .with(written.map(text -> Secrets.mask(text.strip())));
    }

    private static String fileName(String path) {
        return path.replaceFirst("(?s).*[/\\\\]", "");
    }

    private Entity source(SourceModel source) {
        List<Definition> declared =
                Lists.map(source.columns(), column -> new Definition(column.name(), Optional.empty(), true));
        String mode = switch (source.incremental().kind()) {
            case NONE -> "";
            case DELIVERIES -> ", each delivery";
            case FILES -> ", new files only";
            case WATERMARK -> ", by watermark";
            case SNAPSHOTS -> ", as snapshots";
        };
        Parts parts = new Parts(NO_INPUT, source.key(), List.of(), List.of(), declared, source.checks());
        List<String> inputs = Lists.filter(
                named(source.query()),
                table -> !table.equals(TableNames.staging(source.name().text())));
        return entity(TableNames::staging, source.name(), Kind.SOURCE, origin(source) + mode, inputs, parts);
    }

    /** No folder, host or account: a file's own name at most. */
    private String origin(SourceModel source) {
        if (source.query().isPresent()) {
            return "from a query in SQL";
        }
        if (source.table().isPresent()) {
            return "from a table in the warehouse";
        }
        Origin origin = source.spec().map(SourceSpec::origin).orElse(null);
        if (origin instanceof Origin.Remote) {
            return "from a download";
        }
        return wording.option(source.name(), "path")
                .map(TableDescriber::fileName)
                .map(file -> file.contains(".") ? "from " + file : "from files")
                .orElse(
                        origin instanceof Origin.Database || origin instanceof Origin.Documents
                                ? "from a database"
                                : "from outside");
    }

    private static List<String> inputs(InputModel input) {
        return Stream.concat(input.from().stream(), input.joins().stream().map(JoinModel::from))
                .map(source -> TableNames.staging(source.text()))
                .distinct()
                .toList();
    }

    /** What the kinds of table have in common. */
    private record Parts(
            InputModel input,
            List<Word> key,
            List<Word> history,
            List<RoleModel> roles,
            List<Definition> columns,
            List<CheckModel> checks) {}

    private Entity entity(
            UnaryOperator<String> naming, Word name, Kind kind, String summary, List<String> inputs, Parts parts) {
        String table = naming.apply(name.text());
        Optional<Table> shape = state.existing(table);
        Optional<Published> published = shape.flatMap(built -> state.publishedOf(table));
        Map<String, Long> unknown = published.map(Published::unknown).orElse(Map.of());
        return new Entity(
                table,
                name.text(),
                kind,
                summary,
                wording.description(name),
                published.map(Published::rows),
                inputs,
                Lists.map(
                        parts.roles(),
                        role -> new Entity.Role(
                                role.name().text(),
                                TableNames.dimension(role.dimension().text()),
                                unknown.getOrDefault(role.name().text(), 0L))),
                shape.stream()
                        .flatMap(built -> built.columns().stream()
                                .filter(column -> !column.name().startsWith("_"))
                                .map(column -> field(built, column, parts)))
                        .toList(),
                clauses.steps(parts.input()),
                clauses.rules(parts.input().rules()),
                clauses.checks(parts.checks()),
                Optional.empty());
    }

    private Field field(Table table, Column column, Parts parts) {
        String name = column.name();
        String type = column.type().toString();
        List<String> tags = new ArrayList<>();
        if (table.kind() == Table.Kind.DIMENSION && table.primaryKey().contains(name)) {
            tags.add("surrogate key");
        }
        Set<String> names = Set.copyOf(List.of(name, name.replaceFirst("_key$", "")));
        if (parts.key().stream().map(Word::text).anyMatch(names::contains) && tags.isEmpty()) {
            tags.add("key");
        }
        if (parts.history().stream().map(Word::text).anyMatch(names::contains)) {
            tags.add("history");
        }
        for (RoleModel role : parts.roles()) {
            if (name.equals(role.name().text() + "_key")) {
                return new Field(
                        name,
                        type,
                        tags,
                        role.by().stream().map(clauses::code).collect(Collectors.joining(", ")),
                        Optional.of(TableNames.dimension(role.dimension().text())),
                        wording.description(role.name()));
            }
        }
        Optional<Definition> definition = parts.columns().stream()
                .filter(candidate -> Names.loose(candidate.name().text()).equals(Names.loose(name)))
                .findFirst();
        return new Field(
                name,
                type,
                tags,
                clauses.code(definition.flatMap(Definition::value)),
                Optional.empty(),
                definition.flatMap(defined -> wording.description(defined.name())));
    }
}
