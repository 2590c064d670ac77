package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.spi.source.SourceSpec;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a source is read now, and whether a staged batch was read alike. */
public final class ReaderOptions {
    private static final int MOST_SKIPPED = 100;

    private final SourceSpec spec;
    private final ZoneId timezone;
    private final String text;
    private final Map<String, Boolean> judged = new HashMap<>();

    ReaderOptions(SourceSpec spec, ZoneId timezone) {
        this(spec, timezone, "");
    }

    /** A batch is reused only if {@code more} is equal too. */
    ReaderOptions(SourceSpec spec, ZoneId timezone, String more) {
        this.spec = spec;
        this.timezone = timezone;
        text = values(spec.options().skip()) + " " + Fingerprint.of(Definitions.reading(spec)) + more;
    }

    public ZoneId timezone() {
        return timezone;
    }

    /** Two fingerprints: of the options that decide a cell's value, and of those that only find or refuse cells. */
    String text() {
        return text;
    }

    /** Whether a batch's reader found the same header, and made the same values. */
    public boolean matches(String reader) {
        return reader.equals(text) || first(reader).equals(first(text));
    }

    /**
     * Whether rows that were staged by this reader can stay. {@code skip} only says which lines are rows, but it is part of the
     * stored fingerprint, so its other values are tried.
     */
    public boolean accepts(String reader) {
        return matches(reader)
                || judged.computeIfAbsent(
                        first(reader),
                        stored -> stored.equals(values(Optional.empty()))
                                || IntStream.rangeClosed(0, MOST_SKIPPED)
                                        .anyMatch(skip -> stored.equals(values(Optional.of(skip)))));
    }

    private String values(Optional<Integer> skip) {
        return Fingerprint.of(Definitions.options(spec.options(), skip) + Definitions.cellNames(spec) + " " + timezone);
    }

    private static String first(String reader) {
        return reader.split(" ", 2)[0];
    }
}
