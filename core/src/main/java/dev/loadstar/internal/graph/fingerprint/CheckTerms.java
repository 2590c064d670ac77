package dev.loadstar.internal.graph.fingerprint;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of a table's entry whose edit loads nothing again: the checks that every build repeats, or a source's
 * whole entry. The pages use their fingerprint to say that the model has changed since the last build.
 */
public record CheckTerms(List<Check> checks, String fingerprint) {
    /** By table. */
    public static Map<String, CheckTerms> of(Star star, Model model, String backend) {
        Map<String, String> written = new LinkedHashMap<>();
        model.sources().forEach(source -> written.put(source.name().text(), entry(source, model)));
        Map<String, CheckTerms> tables = new LinkedHashMap<>();
        for (Node node : star.withoutMarts()) {
            String text = node instanceof Staging source
                    ? written.getOrDefault(source.name(), "")
                    : Definitions.repeatedChecks(node.checks(), backend);
            tables.put(node.tableName(), new CheckTerms(node.checks(), Fingerprint.of(text)));
        }
        return tables;
    }

    /** A transform's select counts by its words, which may stand in a file of their own. */
    private static String entry(SourceModel source, Model model) {
        String entry = model.wording().entry(source.name());
        return source.select()
                .map(select -> entry.replace(select.written(), "") + select.meaning())
                .orElse(entry);
    }
}
