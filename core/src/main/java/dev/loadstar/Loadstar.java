package dev.loadstar;

import dev.loadstar.compare.Comparison;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.query.QueryResult;
import dev.loadstar.query.RowSink;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.sql.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A project, and where its warehouse is. Immutable. */
@SuppressWarnings("DoNotCallSuggester")
public final class Loadstar {
    private Loadstar() {}

    public static Loadstar project(Path folder) {
        throw pending();
    }

    public Loadstar backend(String name) {
        throw pending();
    }

    public Loadstar url(String jdbcUrl) {
        throw pending();
    }

    public Loadstar schema(String schema) {
        throw pending();
    }

    public Loadstar variable(String name, String value) {
        throw pending();
    }

    /** Replaces the process's environment as the source of {@code ${env:NAME}} and of the backends' URLs. */
    public Loadstar environment(Map<String, String> environment) {
        throw pending();
    }

    public Loadstar progress(Progress progress) {
        throw pending();
    }

    public Ledger build() {
        throw pending();
    }

    /** Throws {@link dev.loadstar.ledger.BuildFailure} once the backend is known, else {@code LoadstarException}. */
    public Ledger build(BuildOptions options) {
        throw pending();
    }

    /** Checks the model against the sources' columns, and returns the tables that a build would make. */
    public List<Table> validate() {
        throw pending();
    }

    public void sql(String query, RowSink sink) {
        throw pending();
    }

    public QueryResult sql(String query) {
        throw pending();
    }

    public Comparison compare(List<String> backends) {
        throw pending();
    }

    private static UnsupportedOperationException pending() {
        return new UnsupportedOperationException("the build pipeline is not written yet");
    }
}
