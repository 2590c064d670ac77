package dev.loadstar.internal.model.yaml;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.model.Schedule;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.model.Wording;
import dev.loadstar.model.Place;
import dev.loadstar.model.Word;
import dev.loadstar.spi.backend.BackendOption;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Reads {@code loadstar.yaml}. It fails only if the file is not YAML; other mistakes are collected in the model. */
public final class ModelReader {
    private final Map<String, String> overrides;
    private final Map<String, String> environment;
    private final Collection<String> backends;
    private final Function<String, List<BackendOption>> options;
    private final boolean needsSources;

    /** The overrides are the values of {@code --var}, and the backends those that are installed. */
    public ModelReader(Map<String, String> overrides, Map<String, String> environment, Collection<String> backends) {
        this(overrides, environment, backends, backend -> List.of(), true);
    }

    private ModelReader(
            Map<String, String> overrides,
            Map<String, String> environment,
            Collection<String> backends,
            Function<String, List<BackendOption>> options,
            boolean needsSources) {
        this.options = options;
        this.needsSources = needsSources;
        this.overrides = overrides;
        this.environment = environment;
        this.backends = backends;
    }

    /** For whoever only reads the warehouse, and so may lack the sources' passwords: their mistakes do not count. */
    public ModelReader excusingSources() {
        return new ModelReader(overrides, environment, backends, options, false);
    }

    /** Takes, by a backend's name, the options of its own. */
    public ModelReader allowing(Function<String, List<BackendOption>> backendOptions) {
        return new ModelReader(overrides, environment, backends, backendOptions, needsSources);
    }

    public Model read(Path project) {
        Path file = project.resolve(Place.FILE_NAME);
        if (!Files.isRegularFile(file)) {
            String advice = Files.exists(project.resolve("loadstar.yml"))
                    ? "Rename loadstar.yml to " + Place.FILE_NAME + "."
                    : "Name the folder that holds the model.";
            throw Fault.MODEL.failure("There is no " + Place.FILE_NAME + " in "
                    + project.toAbsolutePath().normalize() + ". " + advice);
        }
        try {
            if (Files.size(file) > YamlTree.LONGEST_TEXT) {
                throw Fault.MODEL.failure(file + " is larger than " + (YamlTree.LONGEST_TEXT >> 20)
                        + " MB. Move long lists of `rows` into a source.");
            }
            return parse(Files.readString(file), project);
        } catch (CharacterCodingException e) {
            throw Fault.MODEL.failure(file + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot read " + file + ": " + e, e);
        }
    }

    /** For a model that is in no folder. */
    public Model parse(String text) {
        return parse(text, Path.of(""));
    }

    private Model parse(String text, Path project) {
        Mistakes mistakes = new Mistakes(text);
        Word file = new Word(Place.FILE_NAME, new Place(1, 1), false);
        Variables variables = new Variables(overrides, environment, new Wording(file), mistakes);
        Item root = new Item(file, YamlTree.parse(text, mistakes), variables, mistakes);
        Options model = root.options(
                "name",
                "backend",
                "timezone",
                "vars",
                "backends",
                "sources",
                "transforms",
                "dimensions",
                "facts",
                "bridges",
                "metrics",
                "queries",
                "schedule");
        for (Item variable : model.entries("vars")) {
            if (!variable.isNull()) {
                variable.written()
                        .ifPresent(value -> variables.declare(variable.key().text(), value));
            }
        }
        SelectReader selects = new SelectReader(project, text);
        List<SourceModel> sources = sources(model, selects);
        List<SavedQuery> queries = Lists.map(model.named("queries"), query -> SavedQueryReader.read(query, selects));
        variables.refuseStrayOverrides(text + selects.fileTexts());
        Optional<Word> name = model.require("name", "a short name for the model, such as shop")
                .flatMap(Item::word);
        name.ifPresent(root::checkName);
        return new Model(
                name.map(Word::text).orElse(""),
                model.word("backend")
                        .filter(word -> isInstalled(word, mistakes))
                        .map(Word::text),
                model.get("timezone").flatMap(ModelReader::timezone).orElse(ZoneOffset.UTC),
                targets(model.entries("backends")),
                sources,
                Lists.map(model.named("dimensions"), DimensionReader::read),
                Lists.map(model.named("facts"), FactReader::read),
                Lists.map(model.named("bridges"), FactReader::bridge),
                Lists.map(model.named("metrics"), MetricReader::read),
                queries,
                model.get("schedule")
                        .map(item -> new ScheduleReader(text).read(item))
                        .orElse(Schedule.NONE),
                variables.wording(),
                mistakes);
    }

    /** The sources, then the transforms. */
    private List<SourceModel> sources(Options model, SelectReader selects) {
        UnaryOperator<Item> judged = entry -> needsSources ? entry : entry.reportingTo(new Mistakes(""));
        Map<String, SourceModel> sources = Maps.by(
                Lists.map(model.named("sources"), entry -> SourceReader.read(judged.apply(entry))),
                source -> source.name().text());
        for (Item entry : model.named("transforms")) {
            if (sources.putIfAbsent(entry.key().text(), SourceReader.transform(judged.apply(entry), selects)) != null) {
                entry.mistakes()
                        .add(
                                entry.key(),
                                "a source is named " + Values.show(entry.key().text())
                                        + " too, and both would be staged in one table. Rename one.");
            }
        }
        return List.copyOf(sources.values());
    }

    private boolean isInstalled(Word backend, Mistakes mistakes) {
        if (!backends.contains(backend.text())) {
            mistakes.addUnknown("backend", backend, backends);
        }
        return backends.contains(backend.text());
    }

    static Optional<ZoneId> timezone(Item item) {
        return item.word().flatMap(word -> {
            try {
                return Optional.of(ZoneId.of(word.text()).normalized());
            } catch (DateTimeException e) {
                item.mistakes().addUnknown("time zone", word, new TreeSet<>(ZoneId.getAvailableZoneIds()));
                return Optional.empty();
            }
        });
    }

    private Map<String, Model.Target> targets(List<Item> entries) {
        Map<String, Model.Target> targets = new LinkedHashMap<>();
        for (Item entry : entries) {
            List<BackendOption> own = options.apply(entry.key().text());
            Options target = entry.options(Lists.concat(List.of("url", "schema"), Lists.map(own, BackendOption::name)));
            if (isInstalled(entry.key(), entry.mistakes())) {
                targets.put(
                        entry.key().text(),
                        new Model.Target(
                                onDemand(target.get("url")), onDemand(target.get("schema")), values(target, own)));
            }
        }
        return targets;
    }

    /** A value without a variable is checked at once, so that {@code validate} sees it. */
    private static Supplier<Map<String, String>> values(Options target, List<BackendOption> own) {
        Map<String, Supplier<Optional<String>>> given = new LinkedHashMap<>();
        for (BackendOption option : own) {
            target.get(option.name()).ifPresent(item -> {
                Supplier<Optional<String>> value =
                        () -> item.parsed(text -> Optional.of(text).filter(option.accepts()), option.expected());
                if (item.written().filter(word -> !word.text().contains("${")).isPresent()) {
                    Optional<String> unused = value.get();
                }
                given.put(option.name(), value);
            });
        }
        return () -> {
            Map<String, String> values = new LinkedHashMap<>();
            given.forEach((name, value) -> value.get().ifPresent(text -> values.put(name, text)));
            return values;
        };
    }

    private static Supplier<Optional<String>> onDemand(Optional<Item> setting) {
        Optional<Item> scalar = setting.filter(item -> item.written().isPresent());
        return () -> scalar.flatMap(Item::text);
    }
}
