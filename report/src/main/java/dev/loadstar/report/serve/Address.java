package dev.loadstar.report.serve;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.tools.chart.Chart;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The explorer's state, as its address spells it. It holds names and values alone: the only expressions of its question
 * are those of a saved one.
 */
final class Address {
    private static final List<String> SHAPE =
            List.of("by", "order", "limit", "top", "per", "of", "ties", "totals", "fill");
    private static final List<String> OTHERS = List.of("query", "metric", "without", "chart", "column", "search");

    private final Map<String, List<String>> parameters = new LinkedHashMap<>();

    Address(URI address) {
        for (String pair : Objects.requireNonNullElse(address.getRawQuery(), "").split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] sides = pair.split("=", 2);
                parameters
                        .computeIfAbsent(decoded(sides[0]), name -> new ArrayList<>())
                        .add(sides.length == 2 ? decoded(sides[1]) : "");
            }
        }
        for (String name : parameters.keySet()) {
            if (!name.contains(".") && !SHAPE.contains(name) && !OTHERS.contains(name)) {
                throw mistake("The address has an unknown part, " + Values.show(name) + ". "
                        + Names.suggest(
                                name,
                                Stream.concat(OTHERS.stream(), SHAPE.stream()).toList()));
            }
        }
    }

    Optional<String> one(String name) {
        return all(name).stream().findFirst();
    }

    Optional<Chart> chart() {
        return one("chart").map(name -> choice("chart", name, Chart.values()));
    }

    /** Whether it asks for more than a saved query as it stands. */
    boolean changesTheQuery() {
        return !List.of("query", "chart").containsAll(parameters.keySet());
    }

    /** What it leaves unsaid comes from the saved question, unless it names metrics: then only the conditions do. */
    Question question(Optional<Question> saved) {
        Question conditions = saved.orElse(Question.of());
        Question start = parameters.containsKey("metric") ? Question.of() : conditions;
        return new Question(
                names("metric", start.metrics(), conditions.metrics()),
                names("by", start.by(), conditions.by()),
                kept(conditions.where()),
                filters(),
                kept(conditions.having()),
                words("order", start.order()),
                number("limit").or(start::limit),
                top(start.top()),
                one("totals").map(Boolean::parseBoolean).orElse(start.totals()),
                words("fill", start.fill()));
    }

    /** What {@code without} says is only compared with the saved conditions, and never read as an expression. */
    private List<Word> kept(List<Word> conditions) {
        return Lists.filter(conditions, condition -> !all("without").contains(condition.text()));
    }

    private Optional<Question.Top> top(Optional<Question.Top> saved) {
        Optional<Long> kept = number("top").or(() -> saved.map(Question.Top::n));
        if (kept.isEmpty() && (parameters.containsKey("per") || parameters.containsKey("of"))) {
            throw mistake("`per` and `of` need `top`, the number of rows to keep. Add it, or leave them out.");
        }
        return kept.map(n -> new Question.Top(
                n,
                words("per", saved.map(Question.Top::per).orElse(List.of())),
                one("of").map(Word::asked).or(() -> saved.flatMap(Question.Top::of)),
                one("ties")
                        .map("keep"::equals)
                        .or(() -> saved.map(Question.Top::keepsTies))
                        .orElse(false)));
    }

    private List<Filter> filters() {
        return parameters.keySet().stream()
                .filter(name -> name.contains("."))
                .map(name -> {
                    String[] parts = name.split("\\.", 2);
                    Filter.Test test = choice("filter", parts[0], Filter.Test.values());
                    boolean bare = test == Filter.Test.IS_NULL || test == Filter.Test.IS_NOT_NULL;
                    return new Filter(parts[1], test, bare ? List.of() : all(name));
                })
                .toList();
    }

    private List<String> all(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    private List<Word> words(String name, List<Word> otherwise) {
        return parameters.containsKey(name) ? Lists.map(all(name), Word::asked) : otherwise;
    }

    /** An expression is taken only if the saved question has the very same. */
    private List<Word> names(String name, List<Word> otherwise, List<Word> saved) {
        List<Word> words = words(name, otherwise);
        words.stream()
                .map(Word::text)
                .filter(text -> !Lists.map(saved, Word::text).contains(text))
                .forEach(Address::requireName);
        return words;
    }

    static String requireName(String text) {
        if (!text.matches("[\\p{L}\\p{N}_.]*")) {
            throw mistake("The address can hold names only, and " + Values.show(text)
                    + " is none. Save an expression in the model, or ask it with `loadstar query`.");
        }
        return text;
    }

    private Optional<Long> number(String name) {
        return one(name).map(digits -> {
            if (!digits.matches("[0-9]{1,18}")) {
                throw mistake("`" + name + "` takes a whole number, which " + Values.show(digits) + " is not.");
            }
            return Long.valueOf(digits);
        });
    }

    static String spelling(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    private static <T extends Enum<T>> T choice(String what, String name, T[] choices) {
        List<String> names = Stream.of(choices).map(Address::spelling).toList();
        if (!names.contains(name)) {
            throw mistake("There is no " + what + " " + Values.show(name) + ". " + Names.suggest(name, names));
        }
        return choices[names.indexOf(name)];
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    static LoadstarException mistake(String message) {
        return Fault.MODEL.failure(message);
    }
}
