package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.DimensionModel.Days;
import dev.loadstar.internal.model.DimensionModel.Listed;
import dev.loadstar.internal.model.DimensionModel.Sourced;
import dev.loadstar.internal.model.DimensionModel.Ticks;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves one dimension. */
final class DimensionResolver {
    private final DimensionModel model;
    private final boolean inferred;
    private final ZoneId timezone;
    private final Function<Word, Optional<Dimension>> dimensions;
    private final Mistakes mistakes;
    private final NameRules names;
    private final Column keyColumn;

    DimensionResolver(
            DimensionModel model,
            boolean inferred,
            ZoneId timezone,
            Function<Word, Optional<Dimension>> dimensions,
            Mistakes mistakes) {
        this.inferred = inferred;
        this.model = model;
        this.timezone = timezone;
        this.dimensions = dimensions;
        this.mistakes = mistakes;
        names = new NameRules(Table.Kind.DIMENSION, model.name(), timezone, mistakes);
        keyColumn = new Column(model.name().text() + "_key", Type.INTEGER);
    }

    /** The dimension, unless a mistake leaves its columns or its key unknown. */
    Optional<Dimension> resolve(Function<Word, Optional<SourceScope>> sources) {
        if (model.members() instanceof Days days) {
            return new CalendarResolver(model, names, timezone, mistakes).resolve(days, keyColumn);
        }
        if (model.members() instanceof Ticks ticks) {
            Table table = table(
                    List.of(keyColumn, new Column("hour", Type.INTEGER), new Column("minute", Type.INTEGER)),
                    ticks == Ticks.HOUR ? List.of("hour") : List.of("hour", "minute"),
                    List.of());
            return Optional.of(new Dimension.Clock(table, ticks == Ticks.MINUTE, checks(table.columns(), List.of())));
        }
        names.claim(keyColumn.name(), model.name());
        model.columns().forEach(column -> names.claim(column.name().text(), column.name()));
        List<String> columnNames = model.columns().stream()
                .map(column -> column.name().text())
                .distinct()
                .toList();
        Optional<List<String>> key =
                names.key(model.key(), columnNames, "columns").filter(parts -> !parts.isEmpty());
        if (model.members() instanceof Listed listed) {
            return key.filter(parts -> listed.types().size() == columnNames.size())
                    .flatMap(parts -> listed(listed, parts));
        }
        Sourced sourced = (Sourced) model.members();
        InputResolver input =
                new InputResolver(sourced.input(), model.columns(), sourced.roles(), false, sources, mistakes);
        Optional<List<Lookup>> lookups = lookups(sourced.roles(), input.formulas(), input.unkeyed());
        if (key.isEmpty() || !input.isComplete() || lookups.isEmpty()) {
            checks(Formula.columns(input.columns()), lookups.orElse(List.of()));
            return Optional.empty();
        }
        List<String> keyNames = sourced.junk() ? List.of() : key.get();
        Optional<List<Formula>> parent = parent(input.formulas(), parts(keyNames, input.columns()));
        if (parent.isEmpty()) {
            return Optional.empty();
        }
        List<Formula> columns = Lists.map(
                Lists.concat(input.columns(), parent.get()),
                column -> keyNames.contains(column.name()) || Hierarchy.isParentColumn(column.name())
                        ? column.map(input.formulas().instants()::asMemberKey)
                        : column);
        Pipeline pipeline = input.pipeline(parts(keyNames, columns));
        Optional<Tracking.History> history = sourced.history().isEmpty() || sourced.junk()
                ? Optional.empty()
                : Optional.of(
                        new HistoryResolver(mistakes).resolve(sourced.history(), pipeline, columns, lookups.get()));
        Tracking tracking = new Tracking(history, sourced.marksDeletes(), inferred && !sourced.junk());
        // An offset has no history of its own, so it could not follow that of its timestamp.
        List<String> tracked = history.map(Tracking.History::tracked).orElse(List.of());
        Stream<Formula> offsets = columns.stream()
                .filter(column ->
                        !sourced.junk() && !Hierarchy.isParentColumn(column.name()) && !tracked.contains(column.name()))
                .flatMap(column -> column.offsets(input.formulas().instants()).stream());
        return Optional.of(minted(
                pipeline,
                lookups.get(),
                Stream.concat(columns.stream(), offsets).toList(),
                tracking,
                sourced.refusesDisagreement()));
    }

    private Optional<List<Formula>> parent(Formulas formulas, List<Formula> key) {
        return new ParentResolver(model.parent().filter(any -> !key.isEmpty()), names, mistakes).columns(formulas, key);
    }

    private Optional<List<Lookup>> lookups(List<RoleModel> roles, Formulas formulas, Optional<Pipeline> pipeline) {
        roles.forEach(role -> names.claim(role.name().text() + "_key", role.name()));
        List<Lookup> lookups = new LookupResolver(formulas, pipeline, false, Optional.empty(), dimensions, mistakes)
                .resolve(roles).stream()
                        .filter(lookup -> lookup.by().stream().allMatch(formulas::isOfRow))
                        .toList();
        return lookups.size() == roles.size() ? Optional.of(lookups) : Optional.empty();
    }

    private Optional<Dimension> listed(Listed listed, List<String> key) {
        List<Formula> columns = new ArrayList<>();
        for (int i = 0; i < listed.types().size(); i++) {
            Word name = model.columns().get(i).name();
            columns.add(new Formula(
                    name.text(),
                    Input.reference(new Column(name.text(), listed.types().get(i))),
                    name.text(),
                    name.place()));
        }
        Input input = new Input.Listed(Formula.columns(columns), listed.rows());
        Pipeline pipeline = new Pipeline(input, List.of(), parts(key, columns), Optional.empty(), List.of());
        Formulas formulas = new Formulas(
                new TableScope(names.table(), Lists.map(columns, Formula::name), input.columns(), timezone), mistakes);
        Optional<List<Formula>> parent = parent(formulas, pipeline.key());
        return lookups(listed.roles(), formulas, Optional.of(pipeline))
                .flatMap(lookups -> parent.map(hidden -> minted(
                        pipeline,
                        lookups,
                        Lists.concat(columns, hidden),
                        new Tracking(Optional.empty(), false, inferred),
                        listed.refusesDisagreement())));
    }

    private static List<Formula> parts(List<String> key, List<Formula> columns) {
        return key.stream()
                .flatMap(part -> columns.stream().filter(column -> column.name().equals(part)))
                .toList();
    }

    private Dimension minted(
            Pipeline pipeline,
            List<Lookup> lookups,
            List<Formula> formulas,
            Tracking tracking,
            boolean refusesDisagreement) {
        tracking.columns().forEach(column -> names.claim(column.name(), model.name()));
        List<Column> columns = Lists.concat(
                List.of(keyColumn),
                Formula.columns(formulas),
                Lists.map(lookups, Lookup::column),
                tracking.columns(),
                model.parent().isEmpty() ? List.of() : List.of(Hierarchy.PARENT_KEY, Hierarchy.DEPTH));
        Table table = table(columns, Lists.map(pipeline.key(), Formula::name), lookups);
        // Where rows are dated, each moment of a member is a row of its own, and only those of one moment compete.
        Pipeline rows = tracking.history()
                .flatMap(Tracking.History::dated)
                .map(moment -> new Pipeline(
                        pipeline.input(),
                        pipeline.joins(),
                        Lists.concat(pipeline.key(), List.of(moment)),
                        Optional.empty(),
                        pipeline.rules()))
                .orElse(pipeline);
        return new Dimension.Minted(
                table,
                rows,
                lookups,
                formulas,
                pipeline.key().isEmpty(),
                tracking,
                refusesDisagreement,
                day(table),
                checks(columns, lookups));
    }

    private Optional<String> day(Table table) {
        Optional<String> day = CalendarColumns.dayOf(table, model.day());
        model.day()
                .filter(any -> day.isEmpty())
                .ifPresent(
                        written -> mistakes.add(
                                written,
                                table.uniqueKey().equals(table.naturalKey())
                                        ? "`day` names the column that has a calendar's date, and " + table.name()
                                                + " has no date column " + Values.show(written.text())
                                                + ". Declare its type under the source's `columns`."
                                        : "a calendar has one row for a day, so `day` does not go with `history`. Remove one of them."));
        return day;
    }

    private Table table(List<Column> columns, List<String> naturalKey, List<Lookup> lookups) {
        return new Table(
                names.table(),
                Table.Kind.DIMENSION,
                columns,
                List.of(keyColumn.name()),
                naturalKey,
                Lists.map(lookups, Lookup::reference));
    }

    private List<Check> checks(List<Column> columns, List<Lookup> lookups) {
        if (model.members() instanceof Sourced sourced) {
            return names.checks(columns, true, sourced.roles(), lookups, model.checks());
        }
        if (model.members() instanceof Listed listed) {
            return names.checks(columns, true, listed.roles(), lookups, model.checks());
        }
        return names.checks(columns, false, List.of(), lookups, model.checks());
    }
}
