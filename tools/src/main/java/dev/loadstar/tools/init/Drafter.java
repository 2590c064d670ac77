package dev.loadstar.tools.init;

import dev.loadstar.draft.Draft;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.ServerUri;
import dev.loadstar.internal.engine.ScratchSpace;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.project.Project;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.model.Place;
import dev.loadstar.model.Question;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.tools.init.dashboard.Dashboard;
import dev.loadstar.tools.init.dashboard.SourceColumn;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** From data to a model file, which is written only after it has built in a scratch warehouse. */
public final class Drafter {
    private final Project context;
    private final Path project;
    private final Progress progress;
    private final Notes notes = new Notes();
    private final List<String> comments = new ArrayList<>();
    private final String name;
    private final String urlVariable;

    public Drafter(Project context) {
        this.context = context;
        project = context.folder();
        progress = context.progress();
        name = NameHints.legal(
                Objects.toString(project.toAbsolutePath().normalize().getFileName(), ""), "project", 40);
        urlVariable = name.toUpperCase(Locale.ROOT) + "_SOURCE_URL";
    }

    public Draft run(String from, Optional<String> encodingName) {
        Optional<Charset> encoding = encodingName.map(given -> ReadOptions.encodingNamed(given)
                .orElseThrow(() -> Fault.MODEL.failure(
                        "--encoding takes a name such as windows-1252, gbk or utf-16le, not '" + given + "'.")));
        Model blank = new ModelReader(Map.of(), Map.of(), List.of()).parse("name: draft");
        Backend backend = context.backend(blank);
        Warehouse host = context.scratchHost(blank);
        Path file = project.resolve(Place.FILE_NAME);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Fault.MODEL.failure(
                    file + " exists already, and init never overwrites a model. Give another folder, or move it away.");
        }
        if (from.isBlank()
                || (from.contains("://")
                        && !from.startsWith("jdbc:")
                        && ServerUri.parse(from).isEmpty())) {
            throw Fault.MODEL.failure(
                    "--from takes a file, a folder, or a JDBC URL such as jdbc:ENGINE://HOST/DATABASE. A URL from a host may be given as it is. "
                            + ServerUri.ADVICE);
        }
        boolean created = !Files.exists(project);
        try {
            // A path such as ../data leads nowhere until the folder is there.
            if (!Files.isDirectory(project)) {
                Files.createDirectories(project);
            }
            try (ScratchSpace space = new ScratchSpace()) {
                ModelReader reader = new ModelReader(Map.of(), Map.of(urlVariable, from), List.of());
                TrialBuilds trials = new TrialBuilds(
                        project,
                        backend,
                        reader,
                        () -> space.beside(host),
                        some -> sources(some).toString(),
                        notes);
                return draft(sources(from, encoding), trials, file);
            } catch (LoadstarException e) {
                if (created) {
                    Files.deleteIfExists(project);
                }
                throw e;
            }
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot write " + file + ": " + e, e);
        }
    }

    private Draft draft(List<DraftSource> sources, TrialBuilds trials, Path file) throws IOException {
        step(
                "find the types",
                () -> trials.examine(trials.untyped(sources, comments), probe -> {
                    List<StagedTable> tables = Secrets.exclude(
                            Lists.map(sources, source -> probe.measure(source, column -> {})), probe, notes);
                    tables.forEach(table -> new TypeInference(probe, table, notes).declare());
                    new LinkFinder(tables, probe, notes).alignTypes();
                }));
        List<TrialBuilds.Trial> staged = new ArrayList<>();
        List<StarDesigner> designs = new ArrayList<>();
        step("test keys and references", () -> {
            staged.add(trials.typed(sources));
            trials.examine(
                    staged.get(0),
                    probe -> designs.add(new StarDesigner(
                            Lists.map(sources, source -> measure(source, probe)), probe, trials, notes)));
        });
        YamlWriter yaml = sources(sources);
        designs.get(0).write(yaml);
        Ledger ledger = trials.build(yaml.toString(), staged.get(0).warehouse());
        step(
                "draft metrics and queries",
                () -> addDashboard(yaml, sources, trials, staged.get(0).warehouse()));
        Files.writeString(file, yaml.toString(), StandardOpenOption.CREATE_NEW);
        List<String> warnings = Stream.concat(staged.get(0).ledger().warnings().stream(), notes.warnings().stream())
                .distinct()
                .toList();
        warnings.forEach(progress::warned);
        return new Draft(file, ledger, warnings);
    }

    /** Adds metrics and saved queries to a model that is built, and runs each query. */
    private void addDashboard(YamlWriter yaml, List<DraftSource> sources, TrialBuilds trials, Warehouse built) {
        Dashboard dashboard;
        try (OpenWarehouse star = OpenWarehouse.open(trials.reader().parse(yaml.toString()), trials.backend(), built)) {
            dashboard = Dashboard.of(
                    star,
                    (from, column) -> sources.stream()
                            .filter(source -> source.name.equals(from))
                            .findFirst()
                            .map(source -> new SourceColumn(
                                    source.headings.getOrDefault(column, column),
                                    Optional.ofNullable(source.units.get(column)),
                                    source.inherits(column)))
                            .orElseThrow());
        }
        List<String> doubts = new ArrayList<>();
        dashboard.doubts().forEach(doubt -> notes.warn(doubts, doubt));
        if (!dashboard.metrics().isEmpty()) {
            yaml.line(0, "");
            yaml.comment(0, "Whether a column is summed or averaged is a guess from its name.");
            doubts.forEach(doubt -> yaml.comment(0, doubt));
            yaml.line(0, "metrics:");
            dashboard.metrics().forEach(metric -> yaml.inline(1, metric.name(), metric.options()));
        }
        if (!dashboard.queries().isEmpty()) {
            yaml.line(0, "");
            yaml.comment(0, "Each is a card on the dashboard of `loadstar serve` and `loadstar report`.");
            yaml.line(0, "queries:");
            dashboard.queries().forEach(query -> yaml.block(1, query.name(), query.options()));
        }
        Model whole = trials.reader().parse(yaml.toString());
        whole.mistakes().failIfAny();
        try (OpenWarehouse star = OpenWarehouse.open(whole, trials.backend(), built)) {
            whole.metrics().forEach(metric -> star.to(Question.of(metric.name().text())));
            whole.queries().forEach(query -> star.to(query).fetch());
        }
    }

    /** The source with the columns that the star may have. */
    private StagedTable measure(DraftSource source, DataProbe probe) {
        StagedTable table = probe.measure(
                source,
                column -> notes.warn(
                        source.notes,
                        source.name + "." + column
                                + " is left out of the star: another column has the same name. Rename one."));
        return new StagedTable(
                source,
                table.rows(),
                Lists.filter(table.columns(), column -> !source.isUnnestedElsewhere(column.reference())));
    }

    private void step(String step, Runnable work) {
        long start = System.nanoTime();
        progress.started(step);
        work.run();
        progress.finished(step, Duration.ofNanos(System.nanoTime() - start));
    }

    private List<DraftSource> sources(String from, Optional<Charset> encoding) {
        SourceContext context = new SourceContext(project, ZoneOffset.UTC, false, progress);
        List<ListedTable> found = new ArrayList<>();
        ServiceLoader.load(SourceProvider.class, SourceProvider.class.getClassLoader())
                .forEach(provider -> found.addAll(provider.list(from, encoding, context)));
        if (found.isEmpty()) {
            throw Fault.MODEL.failure(
                    from.startsWith("jdbc:") || from.contains("://")
                            ? "The database has no table in its current schema. Name another schema in the URL."
                            : "There is no table in " + from
                                    + ". init reads files named .csv, .tsv, .txt, .json, .jsonl, .xml, .xlsx, .parquet or .zip, and databases.");
        }
        if (found.stream().anyMatch(ListedTable::secret)) {
            notes.warn(
                    comments,
                    "the database's URL holds a secret, so it is not in the model. Set the environment variable "
                            + urlVariable + " to it before a build.");
        }
        List<String> names = Lists.map(found, table -> NameHints.legal(table.name(), "table", 50));
        List<String> subjects = NameHints.distinctive(names);
        Set<String> taken = new HashSet<>();
        List<DraftSource> sources = new ArrayList<>();
        for (int i = 0; i < found.size(); i++) {
            String subject = subjects.get(i)
                    .replaceFirst("^(?:raw|tbl|stg|dim|fact)_(?=[a-z])", "")
                    .replaceFirst("_(?:sample|dataset|export|p)$", "");
            sources.add(
                    new DraftSource(NameHints.claim(names.get(i), taken), NameHints.singular(subject), found.get(i)));
        }
        sources.forEach(this::explainLayout);
        return sources;
    }

    private void explainLayout(DraftSource source) {
        source.listed.detected().warnings().forEach(warning -> notes.warn(source.notes, warning));
        List<String> findings = source.listed.detected().findings();
        if (!findings.isEmpty()) {
            List<String> options = new ArrayList<>();
            source.options.forEach((option, value) -> options.add("`" + option + ": " + value + "`"));
            notes.warn(
                    source.notes,
                    String.join(" ", findings) + " So " + source.name + " has " + String.join(" and ", options)
                            + (source.listed.detected().names().isEmpty() ? "." : ". Give its columns better names."));
        }
    }

    private YamlWriter sources(List<DraftSource> sources) {
        YamlWriter yaml = new YamlWriter();
        yaml.comment(
                0,
                "Drafted by loadstar init. Its types, keys and references were tested on all the rows that there were then."
                        + " Which tables are facts, and what they are called, is a proposal: edit it freely.");
        comments.forEach(comment -> yaml.comment(0, comment));
        yaml.line(0, "name: " + YamlWriter.value(name));
        yaml.line(0, "");
        yaml.comment(0, "A file's columns are text unless they are declared. Each `key` is verified on every build.");
        yaml.line(0, "sources:");
        sources.forEach(source -> source.write(yaml, urlVariable));
        return yaml;
    }
}
