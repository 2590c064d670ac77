package dev.loadstar.internal.model.yaml;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.Wording;
import dev.loadstar.model.Word;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${name}} and {@code ${env:NAME}}, only where a value is used. A doubled dollar sign escapes one. */
final class Variables {
    private static final Pattern USE = Pattern.compile("\\$(\\$?)\\{([^{}]*)}");
    private static final String ENVIRONMENT = "env:";
    private static final int LONGEST_VALUE = 1 << 20;
    private static final int DEEPEST = 50;

    private final Map<String, Word> declared = new LinkedHashMap<>();
    private final Map<String, Optional<String>> resolved = new HashMap<>();
    private final Set<String> resolving = new LinkedHashSet<>();
    private final Map<String, String> overrides;
    private final Map<String, String> environment;
    private final Wording wording;
    private final Mistakes mistakes;

    Variables(Map<String, String> overrides, Map<String, String> environment, Wording wording, Mistakes mistakes) {
        this.wording = wording;
        this.overrides = overrides;
        this.environment = environment;
        this.mistakes = mistakes;
    }

    /** The same variables, with their mistakes collected elsewhere. */
    Variables reportingTo(Mistakes other) {
        Variables copy = new Variables(overrides, environment, wording, other);
        copy.declared.putAll(declared);
        return copy;
    }

    Wording wording() {
        return wording;
    }

    void declare(String name, Word value) {
        declared.put(name, value);
    }

    /** A mistyped override would otherwise build from the default without a word. */
    void refuseStrayOverrides(String modelText) {
        for (String name : overrides.keySet()) {
            if (!declared.containsKey(name) && !modelText.contains("${" + name + "}")) {
                throw Fault.MODEL.failure("--var sets " + Values.show(name)
                        + ", which the model neither declares nor uses. " + Names.suggest(name, declared.keySet()));
            }
        }
    }

    /**
     * The word with its variables filled in; empty after a mistake.
     *
     * @param expression whether a variable between single quotes is part of a text literal, and must stay inside it
     */
    Optional<Word> fill(Word word, boolean expression) {
        return fill(
                word, expression, new TreeMap<>(), (message, offset) -> mistakes.add(word.placeOf(offset), message));
    }

    /** The same, noting by each offset at which the result goes on after a variable where the word does. A mistake comes with its offset. */
    Optional<Word> fill(Word word, boolean expression, Map<Integer, Integer> resumed, ObjIntConsumer<String> mistake) {
        if (!word.text().contains("${")) {
            return Optional.of(word);
        }
        Matcher use = USE.matcher(word.text());
        StringBuilder filled = new StringBuilder();
        boolean inLiteral = false;
        int end = 0;
        while (use.find()) {
            String before = word.text().substring(end, use.start());
            inLiteral ^= before.chars().filter(character -> character == '\'').count() % 2 == 1;
            Optional<String> value = use.group(1).isEmpty()
                    ? valueOf(use.group(2), message -> mistake.accept(message, use.start()))
                    : Optional.of(use.group().substring(1));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            filled.append(before).append(expression && inLiteral ? value.get().replace("'", "''") : value.get());
            if (filled.length() > LONGEST_VALUE) {
                mistakes.add(word, "with its variables filled in, this value passes 1 MB.");
                return Optional.empty();
            }
            end = use.end();
            resumed.put(filled.length(), end);
        }
        Word result = new Word(filled + word.text().substring(end), word.place(), false);
        wording.add(result, word, expression);
        return Optional.of(result);
    }

    private Optional<String> valueOf(String name, Consumer<String> mistake) {
        if (name.startsWith(ENVIRONMENT)) {
            String value = environment.get(name.substring(ENVIRONMENT.length()));
            if (value == null) {
                mistake.accept("the environment variable " + name.substring(ENVIRONMENT.length()) + " is not set.");
            }
            return Optional.ofNullable(value);
        }
        if (overrides.containsKey(name)) {
            return Optional.of(overrides.get(name));
        }
        Word value = declared.get(name);
        if (value == null) {
            mistake.accept("unknown variable " + Values.show(name) + ". " + Names.suggest(name, declared.keySet())
                    + " Declare it under `vars`, or give --var " + name + "=VALUE.");
            return Optional.empty();
        }
        Optional<String> known = resolved.get(name);
        if (known != null) {
            return known;
        }
        if (resolving.contains(name) || resolving.size() >= DEEPEST) {
            String problem = resolving.contains(name) ? "form a cycle" : "nest more than " + DEEPEST + " deep";
            mistake.accept("variables " + problem + ": " + String.join(" -> ", resolving) + " -> " + name + ".");
            return Optional.empty();
        }
        resolving.add(name);
        Optional<String> filled = fill(value, false).map(Word::text);
        resolving.remove(name);
        resolved.put(name, filled);
        return filled;
    }
}
