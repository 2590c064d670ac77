package dev.loadstar.star;

import dev.loadstar.model.DimensionModel;
import dev.loadstar.model.FactModel;
import dev.loadstar.model.Mistakes;
import dev.loadstar.model.Model;
import dev.loadstar.model.SourceModel;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a model into a star, or reports all of its mistakes together. */
public final class Resolver {
    /** Stands for the unit of a source that has none now, and has the columns of its staged table. */
    public static final String NO_UNIT = "the staged table";

    private final Mistakes mistakes;
    private final Map<String, Optional<SourceScope>> sources = new LinkedHashMap<>();
    private final Map<String, Optional<Dimension>> dimensions = new LinkedHashMap<>();
    private final List<Fact> facts = new ArrayList<>();
    private final String name;

    /**
     * Resolves as much as can be, and adds what is wrong to the model's mistakes.
     *
     * @param fields by source and then by unit, its columns; a source that could not be looked at is left out
     */
    public Resolver(Model model, Map<String, Map<String, List<Field>>> fields) {
        name = model.name();
        mistakes = model.mistakes();
        for (SourceModel source : model.sources()) {
            TableNames.checkLength(Staging.tableOf(source.name().text()), source.name(), mistakes);
            sources.put(
                    source.name().text(),
                    Optional.ofNullable(fields.get(source.name().text()))
                            .map(units -> new SourceScope(source, units, model.timezone(), mistakes)));
        }
        for (DimensionModel dimension : model.dimensions()) {
            dimensions.put(
                    dimension.name().text(),
                    new DimensionResolver(dimension, model.timezone(), mistakes).resolve(this::source));
        }
        for (FactModel fact : model.facts()) {
            new FactResolver(fact, model.timezone(), mistakes)
                    .resolve(this::source, this::dimension)
                    .ifPresent(facts::add);
        }
    }

    /** The star of a model whose sources were all looked at. */
    public Star star() {
        mistakes.failIfAny();
        List<SourceScope> scopes =
                sources.values().stream().map(Optional::orElseThrow).toList();
        scopes.forEach(SourceScope::requireUsedColumns);
        return new Star(
                name,
                scopes.stream().map(SourceScope::staging).toList(),
                dimensions.values().stream().map(Optional::orElseThrow).toList(),
                facts);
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

    private Optional<SourceScope> source(Word name) {
        return find("source", name, sources);
    }

    private Optional<Dimension> dimension(Word name) {
        return find("dimension", name, dimensions);
    }

    private <T> Optional<T> find(String what, Word name, Map<String, Optional<T>> known) {
        if (!known.containsKey(name.text())) {
            mistakes.addUnknown(what, name, known.keySet());
        }
        return known.getOrDefault(name.text(), Optional.empty());
    }
}
