package dev.loadstar.stage;

import dev.loadstar.spi.source.Unit;
import dev.loadstar.star.Growth;
import dev.loadstar.star.Staging;
import dev.loadstar.state.StagedBatch;
import dev.loadstar.state.State;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What staging would hold after a build, found without reading a row. A batch that is to come has no rows yet. */
public final class Forecast {
    private final Survey survey;
    private final State state;
    private final LocalDate day;
    private final Map<String, List<StagedBatch>> batches;
    private final Map<String, List<String>> reads = new LinkedHashMap<>();
    private long lastBatch;

    /** Takes the day that the build is as of. */
    public Forecast(List<Staging> sources, Survey survey, State state, LocalDate day) {
        this.survey = survey;
        this.state = state;
        this.day = day;
        batches = new HashMap<>(state.batches());
        lastBatch = state.highestBatch();
        sources.stream()
                .sorted(Comparator.comparingInt(source -> survey.order().indexOf(source.name())))
                .forEach(this::foresee);
    }

    public State state() {
        return new State(state.shapes(), state.published(), batches, state.relations());
    }

    /** By staging table, the units that would be read into it. */
    public Map<String, List<String>> reads() {
        return reads;
    }

    private void foresee(Staging staging) {
        Surveyed source = survey.of(staging);
        Optional<SourceQuery> query = survey.queryOf(staging);
        List<Unit> units =
                query.map(sql -> source.withContent("")).orElse(source).units();
        boolean snapshots = staging.growth() == Growth.SNAPSHOTS;
        List<StagedBatch> before =
                state.existing(staging.table().name()).isPresent() ? state.batchesOf(staging.name()) : List.of();
        List<StagedBatch> after = new ArrayList<>(staging.growth() == Growth.WHOLE ? List.of() : before);
        for (Unit unit : units) {
            Optional<LocalDate> asOf = snapshots ? Optional.of(day) : Optional.empty();
            List<StagedBatch> earlier = before.stream()
                    .filter(batch -> batch.unit().name().equals(unit.name())
                            && batch.asOf().equals(asOf))
                    .toList();
            Optional<StagedBatch> same = earlier.stream()
                    .filter(batch -> query.map(sql -> sql.inputs().keySet().stream()
                                            .map(Staging::tableOf)
                                            .noneMatch(reads::containsKey))
                                    .orElseGet(() -> batch.unit().content().equals(unit.content()))
                            && batch.reader().equals(source.reader()))
                    .findFirst();
            if (same.isEmpty()) {
                if (staging.growth() != Growth.WATERMARK) {
                    after.removeAll(earlier);
                }
                after.add(new StagedBatch(
                        ++lastBatch, unit, after.size() + 1L, source.reader(), "", List.of(), 0, 0, asOf));
                reads.computeIfAbsent(staging.table().name(), table -> new ArrayList<>())
                        .add(unit.name());
            } else if (staging.growth() == Growth.WHOLE) {
                after.add(same.get());
            }
        }
        batches.put(staging.name(), after);
    }
}
