package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Resolves what a dimension and a fact have in common: the source, the joins, the columns, {@code latest} and the rules. */
final class InputResolver {
    private final Optional<SourceScope> source;
    private final Optional<InputScope> scope;
    private final Formulas formulas;
    private final List<Join> joins = new ArrayList<>();
    private final Map<String, Optional<Formula>> columns = new LinkedHashMap<>();
    private final Optional<Formula> latest;
    private final List<Formula> rules;

    /** Only a table that {@code mayGroup} can have aggregates in its columns. */
    InputResolver(
            InputModel model,
            List<Definition> definitions,
            List<RoleModel> roles,
            boolean mayGroup,
            Function<Word, Optional<SourceScope>> sources,
            Mistakes mistakes) {
        source = model.from().flatMap(sources);
        Map<String, Optional<SourceScope>> joined = new LinkedHashMap<>();
        for (JoinModel join : model.joins()) {
            if (model.from()
                    .filter(from -> from.text().equals(join.name().text()))
                    .isPresent()) {
                mistakes.add(
                        join.name(),
                        "'" + join.name().text()
                                + "' is the `from` source. To join it to itself, give the join another name: `other: {from: "
                                + join.name().text() + ", by: ...}`.");
            }
            joined.put(join.name().text(), sources.apply(join.from()));
        }
        scope = source.map(known -> new InputScope(known, joined, model.lets(), definitions, roles, mistakes));
        formulas = scope.map(InputScope::formulas).orElseGet(() -> Formulas.syntaxOnly(mistakes));
        JoinResolver joining = new JoinResolver(formulas, mistakes);
        model.joins()
                .forEach(
                        join -> joining.resolve(join, sources.apply(join.from()).map(SourceScope::staging))
                                .ifPresent(joins::add));
        definitions.forEach(column -> columns.put(
                column.name().text(),
                formulas.column(column).filter(formula -> mayGroup || formulas.isOfRow(formula))));
        rules = model.rules().stream()
                .flatMap(rule -> formulas.rule(rule).stream())
                .toList();
        latest = model.latest().flatMap(this::latest).map(this::ordered);
    }

    private Formula ordered(Formula formula) {
        return formula.map(formulas.instants()::ordered);
    }

    private Optional<Formula> latest(Word text) {
        if (isOnlyAColumn(text)) {
            return column(text.text()).filter(formulas::isOfRow);
        }
        // Beside `version: cast(version as integer)`, the name means the number, not the file's text.
        Optional<Formula> typed =
                column(text.text()).filter(own -> !own.value().type().equals(Type.TEXT) && !own.aggregates());
        return formulas.ofRow("latest", text, Type.TEXT)
                .map(found -> found.value().type().equals(Type.TEXT) ? typed.orElse(found) : found);
    }

    /** One of the input's columns, as a grouped fact's key names it. */
    Optional<Formula> inputColumn(Word name) {
        boolean qualified = name.text().matches("\\w+\\.\\w+");
        return qualified
                ? formulas.ofRow(name.text(), name, Type.TEXT)
                : formulas.named(name).filter(formulas::isOfRow);
    }

    /** Whether a name is known to be neither a column of the source nor a `let`. */
    boolean lacks(Word name) {
        return scope.filter(names -> !names.has(name.text())).isPresent();
    }

    private boolean isOnlyAColumn(Word name) {
        return columns.containsKey(name.text())
                && !scope.map(names -> names.has(name.text())).orElse(false);
    }

    Formulas formulas() {
        return formulas;
    }

    Optional<Staging> staging() {
        return source.map(SourceScope::staging);
    }

    /** Whether the source is known and every column has a type. */
    boolean isComplete() {
        return source.isPresent() && columns.values().stream().allMatch(Optional::isPresent);
    }

    Optional<Formula> column(String name) {
        return columns.getOrDefault(name, Optional.empty());
    }

    List<Formula> columns() {
        return columns.values().stream().flatMap(Optional::stream).toList();
    }

    /** The pipeline without its key, if the source is known. */
    Optional<Pipeline> unkeyed() {
        return staging().map(known -> pipeline(List.of()));
    }

    Pipeline pipeline(List<Formula> key) {
        return new Pipeline(staging().orElseThrow(), joins, Lists.map(key, this::ordered), latest, rules);
    }
}
