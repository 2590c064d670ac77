package dev.loadstar.sources.document;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.sources.table.UntypedFields;
import dev.loadstar.sources.typing.FetchedRead;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.StagedUnit;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.WatermarkBound;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A collection or an index, as one unit that is new to every build. Only its documents tell its columns, so they are
 * fetched when it is described, and the read that follows uses them if it can.
 */
public final class DocumentSource implements Source {
    private final SourceSpec spec;
    private final SourceContext context;
    private final DocumentStore store;
    private final Set<String> warned = new HashSet<>();
    private List<Field> fields = List.of();
    private List<String> typed = List.of();
    private @Nullable FetchedDocuments documents;
    private @Nullable SortedDocuments sorted;

    public DocumentSource(SourceSpec spec, SourceContext context, DocumentStore store) {
        this.spec = spec;
        this.context = context;
        this.store = store;
    }

    @Override
    public List<Unit> units(List<Unit> known) {
        String version = UUID.randomUUID().toString();
        return List.of(new Unit(store.name(), selection() + version, version));
    }

    /** Begins the stamp: under another server or filter, old documents may have other fields, so all are read. */
    private String selection() {
        return Fingerprint.of(((Origin.Documents) spec.origin()).selection()) + " ";
    }

    @Override
    public List<Field> describe(Unit unit) {
        JsonTable table = fetchAsStep(Optional.empty());
        if (table.lacksArray()) {
            throw table.noArray();
        }
        return setFields(DocumentFields.merge(List.of(), table, false), table);
    }

    @Override
    public List<Field> describe(Unit unit, StagedUnit previous) {
        Optional<Cutoff> cutoff = previous.since()
                .filter(since -> previous.unit().stamp().startsWith(selection()))
                .flatMap(since -> cutoff(since, previous.fields()));
        JsonTable table = fetchAsStep(cutoff);
        typed = previous.typed();
        if (cutoff.isPresent()
                && !DocumentFields.changes(previous.fields(), table, typed).isEmpty()) {
            // A new column or type causes a full read, so the columns must be inferred from all documents.
            table = fetchAsStep(Optional.empty());
        }
        return setFields(DocumentFields.merge(previous.fields(), table, previous.accumulates()), table);
    }

    /** A fetch for {@link #describe} runs before the staging step, so it gets a progress step of its own. */
    private JsonTable fetchAsStep(Optional<Cutoff> cutoff) {
        String step = "fetch " + spec.name();
        long start = System.nanoTime();
        context.progress().started(step);
        try {
            return fetch(cutoff).table();
        } finally {
            context.progress().finished(step, Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private List<Field> setFields(List<Field> found, JsonTable table) {
        boolean known =
                table.hasRows() || found.stream().anyMatch(field -> field.type().isPresent());
        fields = UntypedFields.addNested(
                found,
                Stream.concat(
                        Stream.of(DocumentStore.ID), spec.declared().stream().sorted()),
                known);
        return fields;
    }

    /** None if the mark is in the unnested array: each element has its own, but a server filters documents. */
    private Optional<Cutoff> cutoff(WatermarkBound since, List<Field> among) {
        Optional<String> unnested = spec.options().unnest().map(Names::loose);
        return Cutoff.of(since, among, spec).filter(cutoff -> {
            StringBuilder name = new StringBuilder();
            return cutoff.path().stream()
                    .noneMatch(key -> unnested.equals(
                            Optional.of(name.append(Names.loose(key)).toString())));
        });
    }

    @Override
    public Read open(Unit unit, List<Mapping> columns, ReadMode mode) {
        return read(columns, documentsCovering(Optional.empty()));
    }

    @Override
    public Read open(Unit unit, List<Mapping> columns, WatermarkBound since, ReadMode mode) {
        return read(columns, documentsCovering(cutoff(since, fields)));
    }

    @Override
    public Read openKeys(Unit unit, List<Mapping> key, ReadMode mode) {
        if (documents != null && documents.cutoff().isEmpty()) {
            return read(key, documents);
        }
        // What has been fetched would be older than the keys.
        close();
        List<Optional<String>> outermost = key.stream()
                .flatMap(mapping -> mapping.field().stream())
                .map(field -> Cutoff.pathOf(fields.get(field)).map(path -> path.get(0)))
                .distinct()
                .toList();
        List<String> needed = outermost.contains(Optional.empty())
                ? List.of()
                : outermost.stream().flatMap(Optional::stream).toList();
        try (FetchedDocuments keys =
                FetchedDocuments.fetch(store, spec, context.progress(), Optional.empty(), needed)) {
            return read(key, keys.table());
        }
    }

    private FetchedDocuments documentsCovering(Optional<Cutoff> cutoff) {
        if (documents != null && documents.covers(cutoff)) {
            return documents;
        }
        FetchedDocuments again = fetch(cutoff);
        for (Field field : DocumentFields.changes(fields, again.table(), typed)) {
            // The staging table's columns are fixed by now, so it would lose this field's values.
            if (field.type().isPresent()) {
                throw Fault.ENVIRONMENT.failure(shown() + ": the field " + Values.show(field.name())
                        + " appeared or changed its type while the documents were being read. Build again;"
                        + " if this stays, with --refresh.");
            }
        }
        return again;
    }

    private FetchedDocuments fetch(Optional<Cutoff> cutoff) {
        close();
        documents = FetchedDocuments.fetch(store, spec, context.progress(), cutoff, List.of());
        return documents;
    }

    private Read read(List<Mapping> columns, FetchedDocuments from) {
        if (from.cutoff().isEmpty() && from.table().hasRows()) {
            Set<DocumentFields.Identity> found =
                    DocumentFields.positions(from.table()).keySet();
            columns.stream()
                    .filter(Mapping::used)
                    .flatMap(mapping -> mapping.field().map(fields::get).stream())
                    .filter(field -> field.type().isPresent() && !found.contains(DocumentFields.Identity.of(field)))
                    .forEach(field -> warn(shown() + ": no document has the field " + Values.show(field.name())
                            + " any more, so it is read as NULL."));
        }
        return read(columns, from.table());
    }

    private Read read(List<Mapping> columns, JsonTable table) {
        release();
        sorted = new SortedDocuments(spec, FetchedRead.present(columns), fields, table);
        return new FetchedRead(spec, shown(), sorted, columns, context.timezone(), warnings -> {
            warnings.forEach(this::warn);
            release();
        });
    }

    private void warn(String warning) {
        if (warned.add(warning)) {
            context.progress().warned(warning);
        }
    }

    private String shown() {
        return "Source '" + spec.name() + "' (" + store.name() + ")";
    }

    private void release() {
        SortedDocuments rows = sorted;
        sorted = null;
        if (rows != null) {
            rows.close();
        }
    }

    @Override
    public void close() {
        FetchedDocuments fetched = documents;
        documents = null;
        if (fetched != null) {
            fetched.close();
        }
        release();
    }
}
