package dev.loadstar.internal.model;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.Place;
import dev.loadstar.model.Word;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Collects what is wrong with a model, so that all of it is reported at once. */
public final class Mistakes {
    private static final int MOST_SHOWN = 50;
    private static final int WIDEST_EXCERPT = 160;
    /** Hides a login in the quoted line. The mistake may be a password that is not percent-encoded, so it can hold anything. */
    private static final Pattern LOGIN = Pattern.compile("://[^\\s/@:]{0,200}+:.{0,4000}@");

    private static final Pattern PASSWORD =
            Pattern.compile("(?i)((?:password|webhook)[\"']?\\s*:\\s*)(?![\"']?\\$\\{).+");

    private record Mistake(Place place, String message) {}

    private final List<String> lines;
    private final Set<Mistake> found = new LinkedHashSet<>();

    public Mistakes(String text) {
        this(text.lines().toList());
    }

    private Mistakes(List<String> lines) {
        this.lines = lines;
    }

    /** The failure for these mistakes and some more, which are not kept. */
    public LoadstarException failureWith(Consumer<Mistakes> more) {
        Mistakes all = new Mistakes(lines);
        all.found.addAll(found);
        more.accept(all);
        return all.failure();
    }

    public void add(Place place, String message) {
        found.add(new Mistake(place, message));
    }

    public void add(Word word, String message) {
        add(word.place(), message);
    }

    /** Reports a name that is none of the valid ones, with the nearest of them. */
    public void addUnknown(String what, Word name, Collection<String> valid) {
        // Finding the nearest name is the costly part, and only the first mistakes are shown.
        String advice = found.size() < MOST_SHOWN * 10 ? " " + Names.suggest(name.text(), valid) : "";
        add(name, "unknown " + what + " " + Values.show(name.text()) + "." + advice);
    }

    /** Does work, and forgets the mistakes that it finds. */
    public void tentatively(Runnable work) {
        Set<Mistake> before = Set.copyOf(found);
        try {
            work.run();
        } finally {
            found.retainAll(before);
        }
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    public void failIfAny() {
        if (!isEmpty()) {
            throw failure();
        }
    }

    public LoadstarException failure() {
        StringBuilder report = new StringBuilder("The model has " + Counts.of(found.size(), "mistake") + ".");
        found.stream()
                .sorted(Comparator.comparing(
                        Mistake::place, Comparator.comparingInt(Place::line).thenComparingInt(Place::column)))
                .limit(MOST_SHOWN)
                .forEach(mistake ->
                        report.append("\n\n" + mistake.place() + ": " + mistake.message() + excerpt(mistake.place())));
        if (found.size() > MOST_SHOWN) {
            report.append("\n\nThese are the first " + MOST_SHOWN + ".");
        }
        return Fault.MODEL.failure(report.toString());
    }

    private String excerpt(Place place) {
        if (place.line() > lines.size()) {
            return "";
        }
        String written = lines.get(place.line() - 1).replace('\t', ' ');
        String line = PASSWORD.matcher(Secrets.mask(LOGIN.matcher(written).replaceFirst("://***@")))
                .replaceAll("$1***");
        // Masking shortens the line, so a place after the secret is found from the line's end.
        int column = Math.min(place.column() - 1, written.length());
        int caret = line.endsWith(written.substring(column))
                ? line.length() - (written.length() - column)
                : Math.min(column, line.length());
        int start = Math.max(0, Math.min(caret - WIDEST_EXCERPT / 2, line.length() - WIDEST_EXCERPT));
        String shown = line.substring(start, Math.min(line.length(), start + WIDEST_EXCERPT));
        String gutter = Integer.toString(place.line());
        return "\n  " + gutter + " | " + shown + "\n  " + " ".repeat(gutter.length()) + " | "
                + " ".repeat(caret - start) + "^";
    }
}
