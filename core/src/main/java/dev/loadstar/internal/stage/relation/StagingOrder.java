package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import java.util.List;

/** The order of a model's sources, found without opening any. */
public final class StagingOrder {
    private StagingOrder() {}

    /** The sources' names, each after those that it reads. */
    public static List<String> of(Model model, String backend) {
        SourceQueries queries = SourceQueries.read(model, () -> backend, column -> true);
        for (SourceModel source : model.sources()) {
            String name = source.name().text();
            if (source.isComputed() && queries.of(name).isEmpty()) {
                throw Fault.MODEL.failure("The query of '" + name + "' for " + backend
                        + " cannot be read. `loadstar validate` tells why.");
            }
        }
        model.mistakes().failIfAny();
        return queries.order();
    }
}
