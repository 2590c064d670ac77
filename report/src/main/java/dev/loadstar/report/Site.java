package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.state.RunHistory.Run;
import dev.loadstar.tools.catalog.Catalog;
import dev.loadstar.tools.catalog.ColumnFlow;
import dev.loadstar.tools.catalog.Entity;
import dev.loadstar.tools.catalog.ModelSummary;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import dev.loadstar.tools.catalog.Overview;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that the templates show.
 *
 * @param reads the tables that each saved query reads
 */
record Site(
        ModelSummary model,
        String backend,
        boolean live,
        List<Card> cards,
        List<Entity> entities,
        Map<String, List<String>> reads,
        Builds builds,
        Standing standing,
        ColumnFlow flow) {
    private static final int MOST_RUNS = 60;

    static Site read(Answers answers, Page.Mode mode) {
        Catalog catalog = new Catalog(answers);
        ModelSummary model = catalog.model();

        Builds builds = new Builds(answers.history(MOST_RUNS));
        List<Card> cards = model.queries().isEmpty()
                ? overview(Overview.of(answers), mode)
                : Lists.map(model.queries(), query -> Card.of(answers, query, mode));
        Map<String, List<String>> reads = catalog.queryInputs();
        List<Entity> entities = catalog.entities();
        Standing standing = new Standing(builds, entities, catalog.drift());
        return new Site(
                model,
                answers.backend(),
                mode == Page.Mode.LIVE,
                cards,
                entities,
                reads,
                builds,
                standing,
                catalog.columnFlow());
    }

    private static List<Card> overview(Overview overview, Page.Mode mode) {
        return Lists.map(overview.queries(), query -> Card.of(overview.answers(), query, mode));
    }

    /** Whether its cards are an overview of the facts, for want of saved queries. */
    boolean isOverview() {
        return model.queries().isEmpty();
    }

    boolean hasChecksThatWarn() {
        return entities.stream()
                .flatMap(entity -> entity.checks().stream())
                .anyMatch(check -> check.tag().isPresent());
    }

    String tone(Run run) {
        return builds.tone(run, hasChecksThatWarn());
    }

    /** A select over staging shows what is staged now, unless it has a mart, which then answers for it. */
    List<String> badges(Card card) {
        Query query = card.query();
        List<String> tables = inputs(query);
        List<String> staged =
                Lists.map(Lists.filter(named(tables), table -> table.kind().isStaged()), Entity::table);
        if (query.isSelect() && query.materialize() && !staged.isEmpty()) {
            Stream<String> mart = of(Entity.Kind.MART).stream()
                    .filter(table -> table.name().equals(query.name()))
                    .map(Entity::table);
            return standing.badges(Lists.concat(tables, mart.toList()), List.of());
        }
        return standing.badges(tables, staged);
    }

    List<String> badges(Entity entity) {
        return standing.badges(List.of(entity.table()), List.of());
    }

    List<String> inputs(Query query) {
        return reads.getOrDefault(query.name(), List.of());
    }

    String name() {
        return model.writtenName();
    }

    List<Card> cards(boolean numbers) {
        return Lists.filter(cards, card -> card.isNumbers() == numbers);
    }

    List<Entity> of(Entity.Kind kind) {
        return Lists.filter(entities, entity -> entity.kind() == kind);
    }

    List<Entity> named(List<String> tables) {
        return tables.stream()
                .flatMap(table ->
                        entities.stream().filter(entity -> entity.table().equals(table)))
                .toList();
    }

    /** The tables that are made from one, or hold its key. */
    List<Entity> usersOf(Entity used) {
        return Lists.filter(
                entities,
                entity -> entity.inputs().contains(used.table())
                        || entity.dimensions().contains(used.table()));
    }
}
