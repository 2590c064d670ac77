package dev.loadstar.tools.catalog;

import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.metric.Heading;
import dev.loadstar.tools.lineage.Lineages;
import dev.loadstar.tools.lineage.StagedModel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an open warehouse and its model hold. It is valid for as long as the {@link Answers} is open. */
public final class Catalog {
    private static final Pattern PATH = Pattern.compile("(?<![\\w)])(?:[A-Za-z]:\\\\|~?/)[\\w.][^\"'\\n]*");

    private static final Pattern EXCERPT = Pattern.compile("\\n  [0-9 ]+ \\| .*|^The model has .*\\n\\n");

    private final OpenWarehouse warehouse;
    private @Nullable StagedModel staged;

    public Catalog(Answers answers) {
        warehouse = OpenWarehouse.of(answers);
    }

    public ModelSummary model() {
        return ModelSummary.of(warehouse.model());
    }

    public void requireValidModel() {
        warehouse.model().mistakes().failIfAny();
    }

    /** A saved query, or a failure that suggests a name. */
    public ModelSummary.Query query(String name) {
        return ModelSummary.Query.of(warehouse.saved(name));
    }

    /** Each table of the model, built or not. */
    public List<Entity> entities() {
        return new TableDescriber(warehouse, staged()).entities();
    }

    /** By saved query, the tables that it reads. */
    public Map<String, List<String>> queryInputs() {
        TableDescriber describer = new TableDescriber(warehouse, staged());
        Map<String, List<String>> inputs = new HashMap<>();
        warehouse.model().queries().forEach(query -> inputs.put(query.name().text(), describer.inputs(query)));
        return inputs;
    }

    /** By table, how it differs from the model or from what is staged. */
    public Map<String, Set<Drift.Cause>> drift() {
        return Drift.of(warehouse, staged());
    }

    /** Where the columns of the tables and the saved queries come from. */
    public ColumnFlow columnFlow() {
        return new ColumnFlow(
                warehouse.model(), new Lineages(staged(), warehouse.model().queries()));
    }

    private StagedModel staged() {
        if (staged == null) {
            staged = new StagedModel(warehouse);
        }
        return staged;
    }

    /** The columns of a saved {@code select}; none for a query of another kind. */
    public List<Heading> selected(String query) {
        SavedQuery saved = warehouse.saved(query);
        return saved.select().isEmpty()
                ? List.of()
                : Lists.map(
                        warehouse.select(saved).columns(), column -> Heading.grouping(column.name(), column.type()));
    }

    /** The columns that all of these metrics can be grouped and filtered by together. */
    public List<Heading> groupings(List<String> metrics) {
        return warehouse.metrics().groupings(metrics);
    }

    /** The tables that a metric is aggregated from. */
    public List<String> factsOf(String metric) {
        return warehouse.metrics().factsOf(metric);
    }

    /** A failed query's message, without paths and without the lines that quote the model, the query or its rows. */
    public String shareableMessage(LoadstarException failure) {
        Model model = warehouse.model();
        String message = failure.getMessage();
        boolean ran = failure.getCause() instanceof StatementFailure;
        // A list of mistakes has those of the whole model, not only this query's.
        if (model.wording().expressionsHoldVariables()
                || (!ran && !model.mistakes().isEmpty())) {
            return "Its error could quote the value of a variable, so only `loadstar query` prints it.";
        }
        if (failure.getCause() instanceof StatementFailure engine && message.endsWith(engine.getMessage())) {
            message = engine.getMessage().lines().findFirst().orElse("");
        }
        return PATH.matcher(EXCERPT.matcher(message).replaceAll("")).replaceAll("…");
    }
}
