package dev.loadstar.internal.metric.role;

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
public final class MetricMistake extends RuntimeException {
    /** {@code startsWithName} keeps the message's first letter as it is. */
    public record Point(Word word, int offset, String message, boolean startsWithName) {
        public Point(Word word, int offset, String message) {
            this(word, offset, message, TableNames.kindSuggestedBy(message).isPresent());
        }
    }

    /** Empty if all that is wrong has been reported with the model. */
    public final transient List<Point> points;

    public MetricMistake(List<Point> points) {
        super(null, null, false, false);
        this.points = points;
    }

    public MetricMistake(Word word, String message) {
        this(List.of(new Point(word, 0, message)));
    }

    public static MetricMistake unknown(String what, Word name, Collection<String> valid) {
        return new MetricMistake(
                name, "unknown " + what + " " + Values.show(name.text()) + ". " + Names.suggest(name.text(), valid));
    }

    /** For a message that starts with a metric's name. */
    public static MetricMistake about(Word word, String message) {
        return new MetricMistake(List.of(new Point(word, 0, message, true)));
    }

    /** Places a mistake in an expression at the word that holds the expression. */
    public static <T> T in(Word word, Supplier<T> typing) {
        try {
            return typing.get();
        } catch (ExpressionMistake e) {
            throw new MetricMistake(List.of(new Point(word, e.offset(), String.valueOf(e.getMessage()))));
        }
    }

    /** Goes on after a mistake, so that all are reported at once. */
    public static final class Collector {
        private final Set<Point> points = new LinkedHashSet<>();
        private boolean failed;

        public <T> Collector each(List<T> items, Consumer<T> work) {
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

        public void throwIfAny() {
            if (failed) {
                throw new MetricMistake(List.copyOf(points));
            }
        }
    }

    public void addTo(Mistakes mistakes) {
        points.forEach(point -> mistakes.add(point.word().placeOf(point.offset()), point.message()));
    }

    /** Points into the model where that is at fault, and otherwise into what was asked. */
    public LoadstarException failure(Mistakes mistakes) {
        List<Point> asked = Lists.filter(points, point -> point.word().isAsked());
        if (asked.isEmpty()) {
            return mistakes.failureWith(this::addTo);
        }
        return Fault.MODEL.failure(asked.stream().map(MetricMistake::explain).collect(Collectors.joining("\n")));
    }

    private static String explain(Point point) {
        String text = point.word().text();
        String message = point.startsWithName()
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
