package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The order of a model's sources, found without opening any. */
public final class StagingOrder {
    private StagingOrder() {}

    /** The sources' names, each after those that it reads. */
    public static List<String> of(Model model, String backend) {
        Map<String, SourceQuery> queries = new LinkedHashMap<>();
        for (SourceModel source : model.sources()) {
            String name = source.name().text();
            if (source.isComputed()) {
                queries.put(
                        name,
                        SourceQuery.of(source, model, () -> backend, column -> true)
                                .orElseThrow(() -> Fault.MODEL.failure("The query of '" + name + "' for " + backend
                                        + " cannot be read. `loadstar validate` tells why.")));
            }
        }
        List<String> order = SourceQuery.order(model.sourceNames(), queries, model.mistakes());
        model.mistakes().failIfAny();
        return order;
    }
}
