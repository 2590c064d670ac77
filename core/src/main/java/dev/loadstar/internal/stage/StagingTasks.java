package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.stage.relation.SourceQuery;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Pairs each scanned source with its staged state. It only reads. */
final class StagingTasks {
    private final Session session;
    private final State state;
    private final SourceScanner scanner;
    private final StagingOptions options;
    private final Map<String, ManualEdits> edits = new HashMap<>();
    private long lastBatch;

    StagingTasks(Session session, State state, SourceScanner scanner, StagingOptions options) {
        this.session = session;
        this.state = state;
        this.scanner = scanner;
        this.options = options;
        lastBatch = state.sources().values().stream()
                .mapToLong(StagedSource::highestBatch)
                .reduce(state.highestBatch(), Math::max);
    }

    /** For a query, this depends on what its inputs hold at this moment. */
    StagingTask of(Staging staging) {
        ScannedSource source = scanner.of(staging);
        return of(
                staging,
                scanner.queryOf(staging)
                        .map(this::contentOf)
                        .map(source::withContent)
                        .orElse(source));
    }

    StagingTask of(Staging staging, ScannedSource source) {
        String name = staging.name();
        StagedSource before = state.sourceOf(name);
        boolean compatible = before.mode() == staging.mode()
                || Set.of(IncrementalMode.WHOLE, IncrementalMode.FILES)
                        .containsAll(List.of(before.mode(), staging.mode()));
        List<StagedBatch> stored = compatible ? state.batchesOf(name) : List.of();
        StagedTable table =
                new StagedTable(session, staging.table(), state.stagingOf(name).map(editsOf(name)::remainsOf));
        return new StagingTask(staging, source, table, before, stored, editsOf(name), lastBatch, options);
    }

    ManualEdits editsOf(String source) {
        return edits.computeIfAbsent(source, name -> ManualEdits.of(session, state, name, options.recount()));
    }

    /** Later tasks number their batches after this one. */
    void usedBatch(long id) {
        lastBatch = Math.max(lastBatch, id);
    }

    /** The fingerprint of all that a query's rows depend on. Stamps are left out, since merely touching a file changes them. */
    private String contentOf(SourceQuery query) {
        if (query.isVolatile()) {
            // Like a table, it counts as changed until its rows are compared with the staged ones.
            return UUID.randomUUID().toString();
        }
        State now = new StateStore(session).read();
        StringBuilder basis = new StringBuilder(query.text());
        for (String input : query.inputs().keySet()) {
            basis.append('\n').append(Definitions.staged(now.stagingOf(input).map(Table::columns)));
            for (StagedBatch batch : now.batchesOf(input)) {
                basis.append(
                        Definitions.list(Long.toString(batch.id()), batch.content(), batch.reader(), batch.mapping()));
            }
        }
        return Fingerprint.of(basis.toString());
    }
}
