package dev.loadstar.tools.schedule;

import dev.loadstar.Loadstar;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Resources;
import dev.loadstar.internal.model.Cron;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.project.Project;
import dev.loadstar.run.Workflow;
import dev.loadstar.tools.Transforms;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A DAG for Airflow 3. Its code is the same for every project; what is the user's goes into constants, as literals.
 *
 * @param urlVariable the environment variable that must say where the warehouse is, unless the model does
 * @param variables the names of the model's vars that the worker's environment must give
 */
public record AirflowDag(
        Loadstar loadstar, Optional<String> schema, Optional<String> urlVariable, List<String> variables) {
    private static final String PLACE_OF_CONSTANTS = "# CONSTANTS";
    private static final String VARIABLE_PREFIX = "LOADSTAR_VAR_";

    /** The environment variables without which its tasks refuse to run. */
    public List<String> environment() {
        return Stream.concat(urlVariable.stream(), variables.stream().map(name -> VARIABLE_PREFIX + name))
                .toList();
    }

    public String text() {
        Workflow workflow = loadstar.workflow();
        Model model = Project.of(loadstar).readModelWithoutSources();
        for (SourceModel source : model.sources()) {
            // Its task could not be put after those of its inputs.
            if (Transforms.isUnreadable(source, model)) {
                throw Fault.MODEL.failure(
                        "The select of '" + source.name().text() + "' cannot be read. `loadstar validate` tells why.");
            }
        }
        List<String> options = new ArrayList<>(List.of("--backend=" + workflow.backend()));
        schema.ifPresent(name -> options.add("--schema=" + name));
        List<String> constants = List.of(
                "DAG_ID = " + literal("loadstar_" + model.name()),
                "DESCRIPTION = " + literal(model.wording().option("description")),
                "PROJECT = " + literal(workflow.project().toString()),
                "OPTIONS = " + literal(options),
                "SOURCES = " + literal(workflow.sources()),
                "CRON = " + literal(model.schedule().cron().get().map(AirflowDag::expression)),
                "TIMEZONE = " + zone(model.timezone()),
                "RETRIES = " + model.schedule().retries().get(),
                "URL_VARIABLE = " + literal(urlVariable),
                "VARS = " + literal(variables));
        return Resources.read(AirflowDag.class, "dag.py").replace(PLACE_OF_CONSTANTS, String.join("\n", constants));
    }

    private static String expression(Cron cron) {
        return cron.asLists()
                .orElseThrow(() -> Fault.MODEL.failure(
                        "The `cron` '" + cron + "' asks for days that match both its day of the month and its day of"
                                + " the week, but Airflow would run on those that match either. Make one of them *."));
    }

    /** Pendulum takes a region's name, or an offset in seconds. */
    private static String zone(ZoneId zone) {
        if (zone instanceof ZoneOffset offset) {
            return offset.equals(ZoneOffset.UTC) ? literal("UTC") : Integer.toString(offset.getTotalSeconds());
        }
        return literal(zone.getId());
    }

    private static String literal(Optional<String> text) {
        return text.map(AirflowDag::literal).orElse("None");
    }

    private static String literal(List<String> texts) {
        return texts.stream().map(AirflowDag::literal).collect(Collectors.joining(", ", "[", "]"));
    }

    /** Only printable ASCII is written, so no encoding, line break or direction mark can change how it is read. */
    private static String literal(String text) {
        return text.codePoints()
                .mapToObj(point -> {
                    if (point == '"' || point == '\\') {
                        return "\\" + (char) point;
                    }
                    if (point >= ' ' && point <= '~') {
                        return Character.toString(point);
                    }
                    return Character.isBmpCodePoint(point) ? "\\u%04x".formatted(point) : "\\U%08x".formatted(point);
                })
                .collect(Collectors.joining("", "\"", "\""));
    }
}
