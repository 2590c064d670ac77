package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.pattern.Part.Group;
import dev.loadstar.internal.expression.pattern.Part.Repeat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * A pattern, and the text that is made of a match. Each way to make one throws a {@link PatternMistake} for what some
 * engine would do otherwise.
 *
 * @param pattern with only the groups that the result uses
 * @param groups those that the result is made of, in turn; 0 is the whole match
 * @param texts what stands before, between and after them
 */
public record RegexSearch(Part pattern, List<Integer> groups, List<String> texts) {
    /** Only whether there is a match. */
    public static RegexSearch test(String pattern) {
        return new RegexSearch(PatternParser.parse(pattern).keeping(List.of()), List.of(), List.of(""));
    }

    public static RegexSearch extract(String pattern, long group) {
        return of(PatternParser.parse(pattern), List.of(group), List.of("", ""));
    }

    public static RegexSearch replace(String pattern, String replacement) {
        Part parsed = PatternParser.parse(pattern);
        if (parsed.canBeEmpty()) {
            throw PatternMistake.inPattern("This pattern can match an empty text, which engines replace differently."
                    + " Make it take a character: write + for *. To add text at an end, use ||.");
        }
        List<Long> groups = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < replacement.length()) {
            char next = replacement.charAt(at++);
            char following = at < replacement.length() ? replacement.charAt(at) : ' ';
            if ((next == '\\' || next == '$') && following >= '0' && following <= '9') {
                groups.add((long) (replacement.charAt(at++) - '0'));
                texts.add(text.toString());
                text.setLength(0);
            } else if (next == '\\' ? following != '\\' && following != '$' : next == '$' && following == '{') {
                throw PatternMistake.inResult(
                        "At character " + replacement.codePointCount(0, at)
                                + " of the replacement, write \\1 to \\9 for a group, \\0 for the whole match, \\\\ for a backslash or \\$ for a dollar sign.");
            } else {
                text.append(next == '\\' ? replacement.charAt(at++) : next);
            }
        }
        texts.add(text.toString());
        return of(parsed, groups, texts);
    }

    private static RegexSearch of(Part pattern, List<Long> groups, List<String> texts) {
        Map<Long, Boolean> repeats = new HashMap<>(Map.of(0L, false));
        findGroups(pattern, false, repeats);
        for (long group : groups) {
            if (!repeats.containsKey(group)) {
                throw PatternMistake.inResult("The pattern has no group " + group
                        + ". Groups count from 1 by their opening brackets, and 0 is the whole match.");
            }
            if (repeats.getOrDefault(group, false)) {
                throw PatternMistake.inResult(
                        "Group " + group + " is repeated, and engines keep different rounds of it."
                                + " Put the repeat inside the group, as in ((?:ab)+) for (ab)+.");
            }
        }
        List<Integer> kept = groups.stream()
                .filter(group -> group > 0)
                .map(Long::intValue)
                .distinct()
                .sorted()
                .toList();
        RegexSearch search = new RegexSearch(
                pattern.keeping(kept), Lists.map(groups, group -> kept.indexOf(group.intValue()) + 1), texts);
        // A model is valid on every backend or on none, so what is too large in this form is refused here.
        OneWay.of(search.pattern());
        return search;
    }

    private static void findGroups(Part part, boolean repeated, Map<Long, Boolean> found) {
        if (part instanceof Group group) {
            found.put((long) group.number(), repeated);
        }
        for (Part child : part.children()) {
            findGroups(child, repeated || (part instanceof Repeat repeat && repeat.most() > 1), found);
        }
    }

    /** The same search for an engine that takes the longest match. It needs lookaheads. */
    public RegexSearch byLongestMatch() {
        return new RegexSearch(OneWay.of(pattern), groups, texts);
    }

    /** The result, from what each text and each group stands for. */
    public String result(UnaryOperator<String> text, IntFunction<String> group) {
        StringBuilder result = new StringBuilder(text.apply(texts.get(0)));
        for (int i = 0; i < groups.size(); i++) {
            result.append(group.apply(groups.get(i))).append(text.apply(texts.get(i + 1)));
        }
        return result.toString();
    }
}
