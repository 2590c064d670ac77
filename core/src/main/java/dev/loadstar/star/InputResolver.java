package dev.loadstar.star;

import dev.loadstar.model.Definition;
import dev.loadstar.model.InputModel;
import dev.loadstar.model.Mistakes;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Resolves what a dimension and a fact have in common: the source, the columns, {@code latest} and the rules. */
final class InputResolver {
    private final Optional<SourceScope> source;
    private final Formulas formulas;
    private final Map<String, Optional<Formula>> columns = new LinkedHashMap<>();
    private final Optional<Formula> latest;
    private final List<Formula> rules;

    InputResolver(InputModel model, List<Definition> definitions, Optional<SourceScope> source, Mistakes mistakes) {
        this.source = source;
        Optional<InputScope> scope = source.map(known -> new InputScope(known, model.lets(), definitions, mistakes));
        formulas = scope.map(InputScope::formulas).orElseGet(() -> Formulas.blind(mistakes));
        definitions.forEach(column -> columns.put(column.name().text(), formulas.column(column)));
        rules = model.rules().stream()
                .flatMap(rule -> formulas.rule(rule).stream())
                .toList();
        latest = model.latest().flatMap(text -> {
            if (columns.containsKey(text.text())
                    && !scope.map(names -> names.has(text.text())).orElse(false)) {
                return column(text.text());
            }
            // Beside `version: cast(version as integer)`, the name means the number, not the file's text.
            return formulas.ofRow("latest", text, Type.TEXT)
                    .map(found -> found.value().type().equals(Type.TEXT)
                            ? column(text.text())
                                    .filter(own -> !own.value().type().equals(Type.TEXT))
                                    .orElse(found)
                            : found);
        });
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

    Pipeline pipeline(List<Formula> key) {
        return new Pipeline(staging().orElseThrow(), key, latest, rules);
    }
}
