package dev.loadstar.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.derived.DerivedPlanner;
import dev.loadstar.internal.plan.derived.Inventory;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.StepText;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Holds the SQL of two whole plans of {@code shop.yaml}, a first build and an incremental one, to the file
 * {@code src/test/resources/plans/DIALECT.sql} of the calling module. {@code -Dsnapshots=write} rewrites the file.
 * The plans are also written in full to {@code target/DIALECT-plans.sql}.
 */
public final class PlanSnapshots {
    private static final Map<String, String> HEADERS =
            Map.of("customers", "id,city,changed", "orders", "id,customer,placed", "lines", "id,order_id,amount");
    private static final Pattern CLAUSE = Pattern.compile(
            " (?=(?:(?<!union all )select|(?<!distinct |delete )from|(?:left |cross |(?<!left |cross ))join|where|group by|having|union|set) )");
    private static final int WIDTH = 120;
    private static final Pattern LONG_LINE = Pattern.compile("^(.{300}).{20,}");

    private PlanSnapshots() {}

    static void checkDefault() throws IOException {
        check("default", "The plans of shop.yaml in the default dialect.", defaults(), Map.of());
    }

    /** A backend's file leaves out the lines that are the same in the default dialect. */
    public static void check(Backend backend) throws IOException {
        check(
                backend.name(),
                "Where the plans differ from core's default.sql.",
                tasks(backend.dialect(), backend.capabilities()),
                defaults());
    }

    private static Map<String, List<String>> defaults() throws IOException {
        return tasks(new DefaultDialect(), DefaultDialect.CAPABILITIES);
    }

    /** Shows each line where it first occurs, and sums up a run of known lines by its length and fingerprint. */
    private static String compact(Map<String, List<String>> tasks, Map<String, List<String>> base) {
        Set<String> known = new HashSet<>();
        base.values().forEach(known::addAll);
        int shortestRun = base.isEmpty() ? 6 : 1;
        StringBuilder text = new StringBuilder();
        tasks.forEach((task, lines) -> {
            text.append("\n-- ").append(task).append('\n');
            for (int at = 0; at < lines.size(); ) {
                List<String> run = lines.subList(at, lines.size()).stream()
                        .takeWhile(known::contains)
                        .toList();
                if (run.size() >= shortestRun) {
                    text.append("... ")
                            .append(run.size())
                            .append(fingerprint(String.join("\n", run)))
                            .append('\n');
                    at += run.size();
                } else {
                    String line = lines.get(at++);
                    known.add(line);
                    text.append(LONG_LINE.matcher(line).replaceFirst("$1 ..." + fingerprint(line)))
                            .append('\n');
                }
            }
        });
        return text.toString();
    }

    private static String fingerprint(String text) {
        return " #%08x".formatted(text.hashCode());
    }

    private static void check(
            String dialect, String title, Map<String, List<String>> tasks, Map<String, List<String>> base)
            throws IOException {
        Path file = Path.of("src/test/resources/plans", dialect + ".sql");
        String text = "-- " + title
                + "\n-- \"... N #HASH\" stands for N lines that were shown before, and \"... #HASH\" ends a line that is cut.\n"
                + compact(tasks, base);
        Files.write(
                Files.createDirectories(Path.of("target")).resolve(dialect + "-plans.sql"),
                tasks.values().stream().flatMap(List::stream).toList());
        if ("write".equals(System.getProperty("snapshots"))) {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text);
        }
        assertThat(file)
                .as("the snapshot. If the change is meant, run with -Dsnapshots=write and read the diff")
                .usingCharset(StandardCharsets.UTF_8)
                .hasContent(text);
    }

    private static Map<String, List<String>> tasks(Dialect dialect, Capabilities capabilities) throws IOException {
        Star star;
        try (InputStream model = PlanSnapshots.class.getResourceAsStream("shop.yaml")) {
            star = Fixtures.star(new String(model.readAllBytes(), StandardCharsets.UTF_8), HEADERS);
        }
        State empty = Fixtures.staged(State.EMPTY, "customers", "orders", "lines");
        Plan first = plan(star, empty, Map.of(), Fixtures.request(dialect, capabilities, 1));

        Map<String, Derived> derived = derivedBy(first);
        State built = Fixtures.staged(Fixtures.built(star), "customers", "lines");
        Set<String> relations = new HashSet<>(built.relations());
        relations.addAll(derived.keySet());
        State grown = new State(built.shapes(), built.published(), built.batches(), relations);
        Plan second = plan(star, grown, derived, Fixtures.request(dialect, capabilities, 2));

        Map<String, List<String>> tasks = new LinkedHashMap<>();
        first.tasks().forEach(task -> tasks.merge("first build: " + task.name(), lines(task), Lists::concat));
        second.tasks().forEach(task -> tasks.merge("new files: " + task.name(), lines(task), Lists::concat));
        return tasks;
    }

    private static Plan plan(Star star, State state, Map<String, Derived> derived, Request request) {
        Inventory inventory = new Inventory(state, derived, Set.of(), view -> true, Set.of(), Set.of());
        return DerivedPlanner.extend(Planner.plan(star, state, request), star, star, request, inventory);
    }

    /** The flat views and marts that a plan leaves. */
    private static Map<String, Derived> derivedBy(Plan plan) {
        Map<String, Derived> derived = new LinkedHashMap<>();
        plan.tasks().stream().flatMap(task -> task.steps().stream()).forEach(step -> {
            if (step instanceof Migrate.Tables migration) {
                migration
                        .derived()
                        .forEach(view -> derived.put(view.name(), view.after().orElseThrow()));
            } else if (step instanceof Write.Refresh refresh) {
                derived.put(
                        refresh.mart(),
                        new Derived(refresh.mart(), Derived.Kind.TABLE, refresh.definition(), "", List.of(), 1));
            }
        });
        return derived;
    }

    /** What {@code plan} prints, without its comments and laid out anew, so that neither can change a snapshot. */
    private static List<String> lines(Plan.Task task) {
        List<String> lines = new ArrayList<>();
        for (String printed : StepText.of(task.steps())) {
            String statement = printed.replaceAll("(?m)^\\s*--.*", "")
                    .replaceAll("\\s+", " ")
                    .replaceAll("(?<=\\() | (?=[),;])", "")
                    .strip();
            String indent = "";
            for (String clause : statement.isEmpty() ? new String[0] : CLAUSE.split(statement, -1)) {
                lines.addAll(wrapped(indent, clause));
                indent = "  ";
            }
        }
        return lines;
    }

    /** A long clause gets a line for each item that is in none of its own brackets. */
    private static List<String> wrapped(String indent, String clause) {
        List<String> lines = new ArrayList<>();
        int outermost = clause.startsWith("create ") ? 1 : 0;
        int start = 0;
        int depth = 0;
        for (int at = 0; clause.length() > WIDTH && at < clause.length(); at++) {
            depth += clause.charAt(at) == '(' ? 1 : clause.charAt(at) == ')' ? -1 : 0;
            if (depth <= outermost && clause.startsWith(", ", at)) {
                lines.add((start == 0 ? indent : "    ") + clause.substring(start, at + 1));
                start = at + 2;
            }
        }
        lines.add((start == 0 ? indent : "    ") + clause.substring(start));
        return lines;
    }
}
