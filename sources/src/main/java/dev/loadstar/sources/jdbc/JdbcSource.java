package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.duckdb.SortedRows;
import dev.loadstar.sources.table.FastRead;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.typing.FetchedRead;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.WatermarkBound;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table or a query, as one unit that is new to every build. */
public final class JdbcSource implements Source {
    private final SourceSpec spec;
    private final Origin.Database origin;
    private final SourceContext context;
    private final Connector connector;
    private @Nullable SourceSelect selection;

    // Kept because a failed read is tried again carefully, which must not cost the database a second query.
    private @Nullable SortedRows fetched;
    private @Nullable SourceSelect fetchedFrom;
    private @Nullable LoadstarException failure;
    private boolean warned;

    public JdbcSource(SourceSpec spec, Origin.Database origin, SourceContext context) {
        this.spec = spec;
        this.origin = origin;
        this.context = context;
        connector = new Connector(spec.name(), origin, context.project());
    }

    @Override
    public List<Unit> units(List<Unit> known) {
        String version = UUID.randomUUID().toString();
        return List.of(new Unit(origin.isQuery() ? "query" : origin.relation(), version, version));
    }

    @Override
    public List<Field> describe(Unit unit) {
        return Lists.map(selection().columns(), SourceColumn::field);
    }

    /** The database may be the warehouse, whose staging tables are to be read after the earlier sources have filled them. */
    @Override
    public Optional<Runnable> preparation(Unit unit, List<Mapping> columns) {
        if (origin.relation().toLowerCase(Locale.ROOT).contains("stg_")) {
            return Optional.empty();
        }
        return Optional.of(() -> {
            try {
                fetched(columns, selection());
            } catch (LoadstarException e) {
                failure = e;
            }
        });
    }

    @Override
    public Read open(Unit unit, List<Mapping> columns, ReadMode mode) {
        return read(unit, columns, selection(), mode);
    }

    @Override
    public Read open(Unit unit, List<Mapping> columns, WatermarkBound since, ReadMode mode) {
        boolean filters = FetchedRead.serverCanFilter(spec, since.mark());
        return read(
                unit,
                columns,
                filters ? selection().since(since, connector.vendor(), context.timezone()) : selection(),
                mode);
    }

    private Read read(Unit unit, List<Mapping> columns, SourceSelect from, ReadMode mode) {
        SortedRows rows = fetched(columns, from);
        Optional<FastRows> fast = mode == ReadMode.FAST
                ? rows.fastRows(FetchedRead.renumbered(columns), context.timezone())
                : Optional.empty();
        if (fast.isPresent()) {
            return new FastRead(fast.get(), rows, () -> staged(List.of()));
        }
        String shown = "Source '" + spec.name() + "'" + (origin.isQuery() ? "" : " (table " + unit.name() + ")");
        return new FetchedRead(spec, shown, rows, columns, context.timezone(), this::staged);
    }

    private SortedRows fetched(List<Mapping> columns, SourceSelect from) {
        if (failure != null) {
            throw failure;
        }
        List<Mapping> wanted = FetchedRead.present(columns);
        if (fetched == null || !fetched.mappings().equals(wanted) || !from.equals(fetchedFrom)) {
            close();
            fetched = fetch(from, wanted);
            fetchedFrom = from;
        }
        return fetched;
    }

    /** Frees the fetched rows at once, so that the next source has their memory and disk. */
    private void staged(List<String> warnings) {
        if (!warned) {
            warned = true;
            warnings.forEach(context.progress()::warned);
        }
        close();
    }

    private SourceSelect selection() {
        if (selection == null) {
            selection = connector.withConnection(connection -> SourceSelect.of(connection, connector.vendor(), origin));
        }
        return selection;
    }

    private SortedRows fetch(SourceSelect from, List<Mapping> wanted) {
        SortedRows rows = new SortedRows(
                spec,
                wanted,
                Lists.map(
                        wanted,
                        mapping -> from.columns()
                                .get(mapping.field().orElseThrow())
                                .fieldFor(mapping)));
        try {
            return connector.withConnection(connection -> {
                new RowCopier(spec, context).copy(connection, from, rows);
                return rows;
            });
        } catch (RuntimeException e) {
            failure = e instanceof LoadstarException known ? known : null;
            rows.close();
            throw e;
        }
    }

    @Override
    public void close() {
        SortedRows rows = fetched;
        fetched = null;
        if (rows != null) {
            rows.close();
        }
    }
}
