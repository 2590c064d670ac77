package dev.loadstar.sources.table;

import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.Rows;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fast read fails on any bad row, so it has no rejects. {@code check} is its {@link #verify}. */
public record FastRead(FastRows rows, RawTable table, Runnable check) implements Read {
    @Override
    public Map<String, Convention.Use> conventions() {
        return rows.conventions();
    }

    @Override
    public List<String> warnings() {
        return table.warnings();
    }

    @Override
    public Optional<Rows> rejects() {
        return Optional.empty();
    }

    @Override
    public void verify() {
        check.run();
    }

    @Override
    public void close() {}
}
