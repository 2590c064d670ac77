package dev.loadstar.report;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.state.RunHistory;
import dev.loadstar.tools.catalog.Entity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Where the rows of one load went, as the parts of a bar. */
record LoadBreakdown(Entity entity, RunHistory.Load load, List<Part> parts) {
    /** The least width of a part, so that one row in a million is still visible. */
    private static final double THINNEST = 0.006;

    record Part(String kind, String label, long rows) {}

    static LoadBreakdown of(Entity entity, RunHistory.Load load) {
        Ledger.Entry entry = load.entry();
        List<Part> parts = new ArrayList<>();
        if (entity.kind() == Entity.Kind.TRANSFORM) {
            // Its rows are new ones, and no share of those that it read.
            return new LoadBreakdown(entity, load, List.of(new Part("transform", "made", entry.rows())));
        }
        if (entry instanceof Ledger.Loaded loaded) {
            parts.add(new Part("loaded", "loaded", loaded.loaded()));
            parts.add(new Part("merged", "merged", loaded.merged()));
            loaded.filtered().forEach((rule, rows) -> parts.add(new Part("filtered", "filtered by " + rule, rows)));
            parts.add(
                    new Part("duplicates", loaded.duplicates() == 1 ? "duplicate" : "duplicates", loaded.duplicates()));
        } else {
            parts.add(new Part("loaded", "staged", entry.read() - entry.rejected()));
        }
        parts.add(new Part("rejected", "rejected", entry.rejected()));
        parts.removeIf(part -> part.rows() <= 0);
        return new LoadBreakdown(entity, load, parts);
    }

    long read() {
        return load.entry().read();
    }

    /** Where a part starts, as an SVG length. */
    String start(int part) {
        return length(weight(parts.subList(0, part)));
    }

    String width(int part) {
        return length(weight(parts.subList(part, part + 1)));
    }

    private String length(double weight) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * weight / weight(parts));
    }

    private double weight(List<Part> some) {
        return some.stream()
                .mapToDouble(part -> Math.max(THINNEST, (double) part.rows() / Math.max(1, read())))
                .sum();
    }
}
