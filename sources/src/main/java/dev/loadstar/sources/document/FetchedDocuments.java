package dev.loadstar.sources.document;

import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.file.TempFile;
import dev.loadstar.sources.json.JsonInput;
import dev.loadstar.sources.json.JsonTable;
import dev.loadstar.spi.source.SourceSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The documents of one complete fetch, in a temporary file. */
record FetchedDocuments(TempFile file, JsonTable table, Optional<Cutoff> cutoff) implements AutoCloseable {
    static FetchedDocuments fetch(
            DocumentStore store, SourceSpec spec, Progress progress, Optional<Cutoff> cutoff, List<String> keys) {
        TempFile file = new TempFile("fetched documents");
        try {
            DocumentWriter writer = new DocumentWriter(file.output(), progress);
            store.fetch(cutoff, keys, writer);
            writer.json().flush();
            JsonInput lines = new JsonInput(
                    store.name(),
                    file::input,
                    file::failure,
                    true,
                    DocumentWriter::cell,
                    store.nestsDottedKeys(),
                    false);
            return new FetchedDocuments(file, new JsonTable(lines, spec), cutoff);
        } catch (IOException e) {
            file.close();
            throw file.failure(e);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Whether it has every document that a fetch with this cutoff must give. */
    boolean covers(Optional<Cutoff> wanted) {
        return cutoff.isEmpty() || wanted.filter(cutoff.get()::isSameAs).isPresent();
    }

    @Override
    public void close() {
        file.close();
    }
}
