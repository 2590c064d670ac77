package dev.loadstar.star;

import dev.loadstar.model.DimensionModel;
import dev.loadstar.model.DimensionModel.Days;
import dev.loadstar.model.DimensionModel.Listed;
import dev.loadstar.model.DimensionModel.Sourced;
import dev.loadstar.model.Mistakes;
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
    private final Mistakes mistakes;
    private final TableNames names;
    private final String keyColumn;

    DimensionResolver(DimensionModel model, ZoneId timezone, Mistakes mistakes) {
        this.model = model;
        this.mistakes = mistakes;
        names = new TableNames("dim_", model.name(), timezone, mistakes);
        keyColumn = model.name().text() + "_key";
    }

    /** The dimension, unless a mistake leaves its columns or its key unknown. */
    Optional<Dimension> resolve(Function<Word, Optional<SourceScope>> sources) {
        if (model.members() instanceof Days days) {
            return Optional.of(calendar(days));
        }
        names.claim(keyColumn, model.name());
        model.columns().forEach(column -> names.claim(column.name().text(), column.name()));
        List<String> columnNames = model.columns().stream()
                .map(column -> column.name().text())
                .distinct()
                .toList();
        Optional<List<String>> key =
                names.key(model.key(), columnNames, "columns").filter(parts -> !parts.isEmpty());
        if (model.members() instanceof Listed listed) {
            return key.filter(parts -> listed.types().size() == columnNames.size())
                    .map(parts -> listed(listed, parts));
        }
        Sourced sourced = (Sourced) model.members();
        InputResolver input = new InputResolver(
                sourced.input(), model.columns(), sourced.input().from().flatMap(sources), mistakes);
        names.checks(input.columns().stream().map(Formula::column).toList(), model.checks());
        return key.filter(parts -> input.isComplete())
                .map(parts -> minted(input.columns(), parts, input::pipeline, sourced.refusesDisagreement()));
    }

    private Dimension calendar(Days days) {
        List<Column> columns = CalendarColumns.of(keyColumn).entrySet().stream()
                .map(column -> new Column(column.getKey(), column.getValue().type()))
                .toList();
        Table table = table(columns, List.of(CalendarColumns.DAY.name()));
        Dimension.Calendar calendar = new Dimension.Calendar(table, days.from(), days.to(), checks(table));
        if (calendar.grows() && calendar.last().isBefore(calendar.first())) {
            mistakes.add(model.name(), "a calendar grows only between 1900 and 2100. Give both `from` and `to`.");
        }
        return calendar;
    }

    private Dimension listed(Listed listed, List<String> key) {
        List<Formula> columns = new ArrayList<>();
        for (int i = 0; i < listed.types().size(); i++) {
            Word name = model.columns().get(i).name();
            columns.add(new Formula(
                    name.text(),
                    Input.reference(new Column(name.text(), listed.types().get(i))),
                    name.text(),
                    name.place()));
        }
        Input input = new Input.Listed(columns.stream().map(Formula::column).toList(), listed.rows());
        return minted(
                columns,
                key,
                parts -> new Pipeline(input, parts, Optional.empty(), List.of()),
                listed.refusesDisagreement());
    }

    private Dimension minted(
            List<Formula> columns,
            List<String> key,
            Function<List<Formula>, Pipeline> pipeline,
            boolean refusesDisagreement) {
        Table table = table(
                Stream.concat(
                                Stream.of(new Column(keyColumn, Type.INTEGER)),
                                columns.stream().map(Formula::column))
                        .toList(),
                key);
        List<Formula> parts = key.stream()
                .flatMap(part -> columns.stream().filter(column -> column.name().equals(part)))
                .toList();
        return new Dimension.Minted(table, pipeline.apply(parts), columns, refusesDisagreement, checks(table));
    }

    private Table table(List<Column> columns, List<String> naturalKey) {
        return new Table(names.table(), Table.Kind.DIMENSION, columns, List.of(keyColumn), naturalKey, List.of());
    }

    private List<Check> checks(Table table) {
        return names.checks(table.columns(), model.checks());
    }
}
