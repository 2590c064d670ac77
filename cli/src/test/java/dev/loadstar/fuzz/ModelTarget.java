package dev.loadstar.fuzz;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.resolve.Resolver;
import dev.loadstar.internal.metric.Metrics;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.stage.relation.SourceQueries;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Any text is a model whose transforms and saved queries compile for every backend, or is refused with a line and a column. */
public final class ModelTarget {
    private static final Pattern LOCATED = Pattern.compile("(?m)^loadstar\\.yaml:[1-9]\\d*:[1-9]\\d*: ");
    private static final Map<String, Set<String>> COLUMNS = Seeds.columns();
    private static final ModelReader READER = new ModelReader(
            Map.of(),
            Map.of("SET", "value"),
            ExpressionTarget.BACKENDS.stream().map(Backend::name).toList());

    private ModelTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        accepts(new String(input, StandardCharsets.UTF_8));
    }

    static boolean accepts(String text) {
        try {
            Model model = READER.parse(text);
            Map<String, Map<String, List<Field>>> fields = new HashMap<>();
            // As in a build, a source that does not say where it is cannot be looked at.
            model.sources().stream()
                    .filter(source -> source.spec().isPresent())
                    .forEach(source -> fields.put(source.name().text(), Map.of("data.csv", fields(source))));
            ExpressionTarget.BACKENDS.forEach(backend -> model.readCheckQueries(backend::name));
            ExpressionTarget.BACKENDS.forEach(backend -> new QueryResolver(model, backend::name).checkSql());
            SourceQueries reading = SourceQueries.read(model, () -> "sqlite", column -> true);
            Resolver resolver = new Resolver(model, fields, reading::inputsOf, reading.order());
            QueryResolver queries = new QueryResolver(model, () -> "sqlite");

            queries.checkMetrics(resolver.resolved());
            List<Select> selects = new ArrayList<>(queries.checkSelects(resolver.resolved()));
            Star star = queries.addMarts(resolver.star());
            star.sources()
                    .forEach(source -> source.transform().ifPresent(transform -> selects.add(transform.select())));
            selects.forEach(
                    select -> ExpressionTarget.BACKENDS.forEach(backend -> SqlWriter.write(select, backend.dialect())));
            Metrics metrics = new Metrics(model, star.tables());
            model.queries().stream()
                    .flatMap(query -> query.question().stream())
                    .map(metrics::compile)
                    .forEach(query -> ExpressionTarget.BACKENDS.forEach(backend -> query.sql(backend.dialect())));
            return true;
        } catch (LoadstarException e) {
            boolean located =
                    e.fault() == Fault.MODEL && LOCATED.matcher(e.getMessage()).find();
            // A column that the model declares and the file lacks is the file's fault, and is placed there.
            boolean inTheFile = e.fault() == Fault.DATA && e.getMessage().contains("data.csv");
            if (!located && !inTheFile) {
                throw e;
            }
            return false;
        }
    }

    private static List<Field> fields(SourceModel source) {
        Set<String> names = new TreeSet<>(COLUMNS.getOrDefault(source.name().text(), Set.of("id", "name", "amount")));
        source.columns().stream()
                .map(column -> column.name().text())
                .filter(name -> name.matches("[a-z]+(_[a-z]+)*"))
                .forEach(names::add);
        return names.stream().map(name -> Field.of(name, Type.TEXT)).toList();
    }
}
