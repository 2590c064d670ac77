package dev.loadstar.report;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.tools.catalog.ColumnFlow;
import dev.loadstar.tools.catalog.Entity;
import dev.loadstar.tools.catalog.Entity.Kind;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Boxes in lanes. The browser lays them out, so that any name fits, and then draws the lines. */
record Diagram(List<Lane> lanes) {
    record Lane(String title, List<Box> boxes) {}

    /**
     * A table or a saved query.
     *
     * @param from the boxes that have a line to it
     */
    record Box(String id, String name, String kind, String address, List<String> notes, List<String> from) {
        static Box of(Entity entity, List<String> notes, List<String> from) {
            String kind = entity.kind().name().toLowerCase(Locale.ROOT);
            return new Box(entity.table(), entity.table(), kind, entity.address(), notes, from);
        }
    }

    /** A fact between its dimensions, and beyond each those that it is snowflaked to. */
    static Diagram star(Entity fact, Site site) {
        List<Entity> near = site.named(fact.dimensions());
        List<Entity> left = near.subList(0, near.size() / 2);
        List<Entity> right = near.subList(near.size() / 2, near.size());
        Set<String> seen = new HashSet<>(fact.dimensions());
        List<Entity> farRight = snowflaked(right, seen, site);
        List<Entity> farLeft = snowflaked(left, seen, site);
        List<Entity> all = Stream.of(List.of(fact), near, farLeft, farRight)
                .flatMap(List::stream)
                .toList();
        return new Diagram(Stream.of(farLeft, left, List.of(fact), right, farRight)
                .filter(lane -> !lane.isEmpty())
                .map(lane -> new Lane("", Lists.map(lane, entity -> starBox(entity, all))))
                .toList());
    }

    private static List<Entity> snowflaked(List<Entity> dimensions, Set<String> seen, Site site) {
        List<Entity> reached = new ArrayList<>(dimensions);
        for (int i = 0; i < reached.size(); i++) {
            reached.addAll(site.named(Lists.filter(reached.get(i).dimensions(), seen::add)));
        }
        return reached.subList(dimensions.size(), reached.size());
    }

    private static Box starBox(Entity entity, List<Entity> star) {
        List<Entity> owners = Lists.filter(star, owner -> owner.dimensions().contains(entity.table()));
        List<String> roles = owners.stream()
                .flatMap(owner -> owner.rolesOf(entity.table()).stream())
                .distinct()
                .toList();
        List<String> notes = new ArrayList<>(List.of(entity.size()));
        if (entity.kind() == Kind.FACT || entity.kind() == Kind.BRIDGE) {
            notes.add(String.join(
                    ", ",
                    entity.columns().stream()
                            .filter(column -> column.target().isEmpty())
                            .map(Entity.Field::name)
                            .toList()));
        } else if (!roles.equals(List.of(entity.name()))) {
            notes.add("as " + String.join(", ", roles));
        }
        return Box.of(entity, notes, Lists.map(owners, Entity::table));
    }

    /** From the sources to the answers. Dimensions and facts share a lane, so that no line runs behind one of them. */
    static Diagram flow(Site site) {
        List<Box> star =
                boxes(Stream.of(Kind.FACT, Kind.BRIDGE, Kind.DIMENSION).flatMap(kind -> site.of(kind).stream()));
        List<Box> answers = new ArrayList<>(boxes(site.of(Kind.MART).stream()));
        for (Query query : site.model().queries()) {
            String name = query.name();
            if (!query.materialize()) {
                answers.add(new Box(
                        ColumnFlow.QUERY + name, name, "query", "#dashboard/" + name, List.of(), site.inputs(query)));
            }
        }
        List<Lane> lanes = new ArrayList<>(List.of(
                new Lane("Facts and dimensions", star), new Lane("Marts and queries", alignedWith(answers, star))));
        List<List<Entity>> steps =
                steps(Lists.filter(site.entities(), entity -> entity.kind().isStaged()));
        List<Box> readers = new ArrayList<>(star);
        for (int step = steps.size() - 1; step >= 0; step--) {
            List<Box> boxes = alignedWith(boxes(steps.get(step).stream()), readers);
            lanes.add(0, new Lane(title(steps.get(step), step), boxes));
            readers.addAll(0, boxes);
        }
        return new Diagram(Lists.filter(lanes, lane -> !lane.boxes().isEmpty()));
    }

    /** The staged tables, each a step after all that it reads. Those that an edit has made a cycle of share the last. */
    private static List<List<Entity>> steps(List<Entity> staged) {
        List<List<Entity>> steps = new ArrayList<>();
        List<Entity> waiting = new ArrayList<>(staged);
        while (!waiting.isEmpty()) {
            List<String> tables = Lists.map(waiting, Entity::table);
            List<Entity> ready = Lists.filter(
                    waiting,
                    entity -> Collections.disjoint(entity.inputs(), tables)
                            && (!steps.isEmpty() || entity.kind() == Kind.SOURCE));
            List<Entity> step = ready.isEmpty() && !steps.isEmpty() ? List.copyOf(waiting) : ready;
            steps.add(step);
            waiting.removeAll(step);
        }
        return steps;
    }

    private static String title(List<Entity> staged, int step) {
        if (step == 0) {
            return "Sources";
        }
        String kinds =
                staged.stream().anyMatch(entity -> entity.kind() == Kind.TRANSFORM) ? "Transforms" : "Sources in SQL";
        return step == 1 ? kinds : kinds + ", step " + step;
    }

    private static List<Box> boxes(Stream<Entity> entities) {
        return entities.map(entity -> Box.of(entity, List.of(entity.size()), entity.inputs()))
                .toList();
    }

    /** Sorts boxes by the mean position of those that they are linked to, so that few lines cross. */
    private static List<Box> alignedWith(List<Box> boxes, List<Box> partners) {
        return boxes.stream()
                .sorted(Comparator.comparingDouble(box -> IntStream.range(0, partners.size())
                        .filter(i -> partners.get(i).from().contains(box.id())
                                || box.from().contains(partners.get(i).id()))
                        .average()
                        .orElse(partners.size())))
                .toList();
    }
}
