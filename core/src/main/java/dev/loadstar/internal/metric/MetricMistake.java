package dev.loadstar.internal.metric;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.model.Word;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What is wrong with a metric or a question, at the words that say it. */
final class MetricMistake extends RuntimeException {
    record Point(Word word, int offset, String message) {}

    /** Empty if all that is wrong has been reported with the model. */
    final transient List<Point> points;

    MetricMistake(List<Point> points) {
        super(null, null, false, false);
        this.points = points;
    }

    MetricMistake(Word word, String message) {
        this(List.of(new Point(word, 0, message)));
    }

    static MetricMistake unknown(String what, Word name, Collection<String> valid) {
        return new MetricMistake(
                name, "unknown " + what + " " + Values.show(name.text()) + ". " + Names.suggest(name.text(), valid));
    }

    /** Places a mistake in an expression at the word that holds the expression. */
    static <T> T in(Word word, Supplier<T> typing) {
        try {
            return typing.get();
        } catch (ExpressionMistake e) {
            throw new MetricMistake(List.of(new Point(word, e.offset(), String.valueOf(e.getMessage()))));
        }
    }

    /** Goes on after a mistake, so that all are reported at once. */
    static final class Collector {
        private final Set<Point> points = new LinkedHashSet<>();
        private boolean failed;

        <T> Collector each(List<T> items, Consumer<T> work) {
            for (T item : items) {
                try {
                    work.accept(item);
                } catch (MetricMistake e) {
                    failed = true;
                    points.addAll(e.points);
                }
            }
            return this;
        }

        void throwIfAny() {
            if (failed) {
                throw new MetricMistake(List.copyOf(points));
            }
        }
    }

    void addTo(Mistakes mistakes) {
        points.forEach(point -> mistakes.add(point.word().placeOf(point.offset()), point.message()));
    }

    /** Points into the model where that is at fault, and otherwise into what was asked. */
    LoadstarException failure(Mistakes mistakes) {
        List<Point> asked = Lists.filter(points, point -> point.word().isAsked());
        if (asked.isEmpty()) {
            return mistakes.failureWith(this::addTo);
        }
        return Fault.MODEL.failure(asked.stream().map(MetricMistake::explain).collect(Collectors.joining("\n")));
    }

    private static String explain(Point point) {
        String text = point.word().text();
        // A table's name keeps its case.
        String message = TableNames.kindSuggestedBy(point.message()).isPresent()
                ? point.message()
                : Character.toUpperCase(point.message().charAt(0))
                        + point.message().substring(1);
        boolean worthShowing =
                !text.matches("[\\w.]*") && text.length() < 200 && text.lines().count() == 1;
        return worthShowing
                ? message + "\n  " + text + "\n  " + " ".repeat(Math.min(point.offset(), text.length())) + "^"
                : message;
    }
}
