package dev.loadstar.internal.model;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A model as it is written. While {@code mistakes} is not empty, a part that could not be read is missing or empty.
 *
 * @param backends the settings of each backend that has some
 * @param mistakes those found so far; resolving the model adds to them
 */
public record Model(
        String name,
        Optional<String> backend,
        ZoneId timezone,
        Map<String, Target> backends,
        List<SourceModel> sources,
        List<DimensionModel> dimensions,
        List<FactModel> facts,
        List<FactModel> bridges,
        List<MetricModel> metrics,
        List<SavedQuery> queries,
        Schedule schedule,
        Wording wording,
        Mistakes mistakes) {
    /** Whether some source is a table inside the warehouse, whose columns only a connection tells. */
    public boolean readsTables() {
        return sources.stream().anyMatch(source -> source.table().isPresent());
    }

    /** The same model with {@code bad_values: reject} on every source, for profiling the data as it is. */
    public Model lenient() {
        return new Model(
                name,
                backend,
                timezone,
                backends,
                Lists.map(sources, SourceModel::lenient),
                dimensions,
                facts,
                bridges,
                metrics,
                queries,
                schedule,
                wording,
                mistakes);
    }

    /** The same model with these metrics after its own. */
    public Model withMetrics(List<MetricModel> more) {
        return new Model(
                name,
                backend,
                timezone,
                backends,
                sources,
                dimensions,
                facts,
                bridges,
                Lists.concat(metrics, more),
                queries,
                schedule,
                wording,
                mistakes);
    }

    public List<FactModel> factsAndBridges() {
        return Lists.concat(facts, bridges);
    }

    public List<String> sourceNames() {
        return Lists.map(sources, source -> source.name().text());
    }

    /** Refuses a name that is none of the sources'. */
    public void requireSources(List<String> names) {
        List<String> valid = sourceNames();
        for (String source : names) {
            if (!valid.contains(source)) {
                throw Fault.MODEL.failure(
                        "The model has no source " + Values.show(source) + ". " + Names.suggest(source, valid));
            }
        }
    }

    /** Adds to the mistakes what is wrong with the queries that the checks have for a backend. */
    public void readCheckQueries(Supplier<String> backend) {
        Stream.of(
                        sources.stream().map(SourceModel::checks),
                        dimensions.stream().map(DimensionModel::checks),
                        factsAndBridges().stream().map(FactModel::checks))
                .flatMap(tables -> tables.flatMap(List::stream))
                .forEach(check -> {
                    if (check.form() instanceof CheckModel.Query query) {
                        query.on(backend.get());
                    }
                });
    }

    /** The names of the dimensions in which some role creates a member for an orphan. */
    public Set<String> inferredDimensions() {
        Stream<RoleModel> ofDimensions = dimensions.stream()
                .map(DimensionModel::members)
                .flatMap(members -> members instanceof DimensionModel.Sourced sourced
                        ? sourced.roles().stream()
                        : members instanceof DimensionModel.Listed listed ? listed.roles().stream() : Stream.empty());
        return Stream.concat(factsAndBridges().stream().flatMap(fact -> fact.roles().stream()), ofDimensions)
                .filter(role -> role.missing() == Missing.INFER)
                .map(role -> role.dimension().text())
                .collect(Collectors.toSet());
    }

    /** Where a backend's warehouse is. Read on demand, so that a variable is needed only if the backend is used. */
    public record Target(
            Supplier<Optional<String>> url, Supplier<Optional<String>> schema, Supplier<Map<String, String>> options) {
        public static final Target DEFAULT = new Target(Optional::empty, Optional::empty, Map::of);
    }
}
