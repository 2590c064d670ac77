package dev.loadstar.star;

import dev.loadstar.model.Definition;
import dev.loadstar.model.FactModel;
import dev.loadstar.model.Missing;
import dev.loadstar.model.Mistakes;
import dev.loadstar.model.RoleModel;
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

/** Resolves one fact. */
record FactResolver(FactModel model, ZoneId timezone, Mistakes mistakes) {
    /** The fact, unless a mistake leaves one of its columns unknown. */
    Optional<Fact> resolve(
            Function<Word, Optional<SourceScope>> sources, Function<Word, Optional<Dimension>> dimensions) {
        TableNames names = new TableNames("fact_", model.name(), timezone, mistakes);
        model.roles().forEach(role -> names.claim(role.name().text() + "_key", role.name()));
        model.columns().forEach(column -> names.claim(column.name().text(), column.name()));
        InputResolver input = new InputResolver(
                model.input(), model.columns(), model.input().from().flatMap(sources), mistakes);
        LookupResolver roles = new LookupResolver(input, dimensions, mistakes);
        List<Lookup> lookups = model.roles().stream()
                .flatMap(role -> roles.resolve(role).stream())
                .toList();
        List<String> parts = Stream.concat(
                        model.columns().stream().map(Definition::name),
                        model.roles().stream().map(RoleModel::name))
                .map(Word::text)
                .distinct()
                .toList();
        Optional<List<String>> key = names.key(model.key(), parts, "columns and roles");
        if (!input.isComplete() || lookups.size() < model.roles().size() || key.isEmpty()) {
            names.checks(input.columns().stream().map(Formula::column).toList(), model.checks());
            return Optional.empty();
        }

        List<Formula> naturalKey = new ArrayList<>();
        List<String> primaryKey = new ArrayList<>();
        boolean storedKeyIsUnique = true;
        for (String part : key.get()) {
            Optional<Formula> column = input.column(part);
            if (column.isPresent()) {
                naturalKey.add(column.get());
                primaryKey.add(part);
            } else {
                Lookup lookup = lookups.stream()
                        .filter(role -> role.role().equals(part))
                        .findFirst()
                        .orElseThrow();
                naturalKey.addAll(lookup.by());
                primaryKey.add(lookup.keyColumn());
                // Different orphans are all parked on the one unknown member.
                storedKeyIsUnique &= lookup.missing() != Missing.UNKNOWN;
            }
        }
        Table table = table(names.table(), lookups, input.columns(), storedKeyIsUnique ? primaryKey : List.of());
        List<Check> checks = names.checks(table.columns(), model.checks());
        return Optional.of(new Fact(
                table, input.staging().orElseThrow(), input.pipeline(naturalKey), lookups, input.columns(), checks));
    }

    private static Table table(String name, List<Lookup> lookups, List<Formula> formulas, List<String> primaryKey) {
        List<Column> columns = new ArrayList<>();
        lookups.forEach(lookup -> columns.add(new Column(lookup.keyColumn(), Type.INTEGER)));
        formulas.forEach(formula -> columns.add(formula.column()));
        columns.add(Table.BATCH);
        columns.add(Table.RUN);
        List<Table.ForeignKey> references = lookups.stream()
                .map(lookup -> new Table.ForeignKey(
                        lookup.keyColumn(),
                        lookup.dimension().table().name(),
                        lookup.dimension().keyColumn()))
                .toList();
        return new Table(name, Table.Kind.FACT, columns, primaryKey, List.of(), references);
    }
}
