package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.stage.relation.SourceQuery;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a transform's rows were last worked out from. It is stored as the stamp of its newest batch.
 *
 * @param query the fingerprint of its query, and of how its rows are read
 * @param columns the fingerprint of its inputs' columns
 * @param marks by input, the highest of its batches and its number of rows
 */
record TransformBasis(String query, String columns, Map<String, List<Long>> marks) {
    /** As the inputs are staged now. */
    static TransformBasis of(StagingTask task, SourceQuery query, State state) {
        List<String> inputs = task.staging().inputs();
        return new TransformBasis(
                Fingerprint.of(Definitions.list(
                        query.text(),
                        task.source().reader(),
                        task.source()
                                .fingerprintOf(task.source().units().get(0).name())
                                .text())),
                Fingerprint.of(Lists.map(
                                inputs,
                                input -> Definitions.staged(
                                        state.stagingOf(input).map(Table::columns)))
                        .toString()),
                Maps.of(inputs, input -> {
                    Delta.Batches all = Delta.Batches.none(state.batchesOf(input));
                    return List.of(all.last(), all.consumed());
                }));
    }

    /** Empty for a batch that an earlier release staged. */
    static Optional<TransformBasis> of(StagedBatch newest) {
        if (!newest.unit().stamp().startsWith("{")) {
            return Optional.empty();
        }
        Map<String, Object> stored = Json.readObject(newest.unit().stamp());
        Map<String, List<Long>> marks = new LinkedHashMap<>();
        ((Map<?, ?>) Maps.get(stored, "marks"))
                .forEach((input, mark) ->
                        marks.put((String) input, Lists.map((List<?>) mark, number -> ((Number) number).longValue())));
        return Optional.of(
                new TransformBasis((String) Maps.get(stored, "query"), (String) Maps.get(stored, "columns"), marks));
    }

    String stamp() {
        return Json.write(Json.object("query", query, "columns", columns, "marks", marks));
    }

    /** What has become of an input since. */
    Delta.Batches since(String input, State state) {
        List<Long> mark = Maps.get(marks, input);
        return new Delta.Batches(state.batchesOf(input), mark.get(0), mark.get(1));
    }
}
