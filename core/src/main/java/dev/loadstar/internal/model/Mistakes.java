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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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

    private record Mistake(String file, Place place, String message) {}

    /** By their names, the model's file and those that it names. */
    private final Map<String, List<String>> files;

    private final Set<Mistake> found = new LinkedHashSet<>();

    public Mistakes(String text) {
        this(new HashMap<>());
        addFile(Place.FILE_NAME, text);
    }

    private Mistakes(Map<String, List<String>> files) {
        this.files = files;
    }

    /** Lets mistakes in another file quote their lines. */
    public void addFile(String name, String text) {
        files.put(name, text.lines().toList());
    }

    /** The failure for these mistakes and some more, which are not kept. */
    public LoadstarException failureWith(Consumer<Mistakes> more) {
        Mistakes all = copy();
        more.accept(all);
        return all.failure();
    }

    /** These mistakes, for adding others that are not to be kept. */
    public Mistakes copy() {
        Mistakes copy = new Mistakes(files);
        copy.found.addAll(found);
        return copy;
    }

    public void add(Place place, String message) {
        add(Place.FILE_NAME, place, message);
    }

    public void add(String file, Place place, String message) {
        found.add(new Mistake(file, place, message));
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
                                (Mistake mistake) -> mistake.file().equals(Place.FILE_NAME) ? "" : mistake.file())
                        .thenComparing(
                                Mistake::place,
                                Comparator.comparingInt(Place::line).thenComparingInt(Place::column)))
                .limit(MOST_SHOWN)
                .forEach(mistake -> report.append("\n\n" + mistake.file() + ":"
                        + mistake.place().line() + ":" + mistake.place().column() + ": " + mistake.message()
                        + excerpt(files.getOrDefault(mistake.file(), List.of()), mistake.place())));
        if (found.size() > MOST_SHOWN) {
            report.append("\n\nThese are the first " + MOST_SHOWN + ".");
        }
        return Fault.MODEL.failure(report.toString());
    }

    private static String excerpt(List<String> lines, Place place) {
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
