package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.pattern.CodePoints;
import dev.loadstar.internal.expression.pattern.Part;
import dev.loadstar.internal.expression.pattern.Part.Anchor;
import dev.loadstar.internal.expression.pattern.Part.Choice;
import dev.loadstar.internal.expression.pattern.Part.Group;
import dev.loadstar.internal.expression.pattern.Part.One;
import dev.loadstar.internal.expression.pattern.Part.Repeat;
import dev.loadstar.internal.expression.pattern.Part.Sequence;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a search. Java's own matcher overflows its stack on a long text, and can backtrack for hours where nothing can
 * cancel it. This one keeps its open ways on the heap and tries each fork once at a place, so its time is linear in the text.
 */
final class Finder {
    private static final int SLOTS = 20;

    private final RegexSearch search;
    private final Step start;
    private int forks;

    Finder(RegexSearch search) {
        this.search = search;
        this.start = compile(new Group(0, search.pattern()), new Done());
    }

    private sealed interface Step {}

    private record Take(CodePoints set, Step next) implements Step {}

    private record Check(Anchor anchor, Step next) implements Step {}

    /** Notes where a group starts or ends. */
    private record Mark(int slot, Step next) implements Step {}

    /** Ways in order of preference. A loop's are filled in once its body, which leads back here, is compiled. */
    private record Fork(int number, List<Step> ways) implements Step {}

    private record Done() implements Step {}

    /** A way that is still to be tried, with the marks made up to there. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and made for each step of a match.
    private record Open(Step step, int at, int[] marks) {}

    private Step compile(Part part, Step next) {
        if (part instanceof One one) {
            return new Take(one.set(), next);
        }
        if (part instanceof Anchor anchor) {
            return new Check(anchor, next);
        }
        if (part instanceof Group group) {
            return new Mark(2 * group.number(), compile(group.body(), new Mark(2 * group.number() + 1, next)));
        }
        if (part instanceof Choice choice) {
            return new Fork(forks++, Lists.map(choice.options(), option -> compile(option, next)));
        }
        if (part instanceof Repeat repeat) {
            return repeat(repeat, next);
        }
        List<Part> parts = ((Sequence) part).parts();
        Step first = next;
        for (int i = parts.size() - 1; i >= 0; i--) {
            first = compile(parts.get(i), first);
        }
        return first;
    }

    private Step repeat(Repeat repeat, Step next) {
        Step first = next;
        int required = repeat.least();
        if (repeat.most() == Repeat.ENDLESS) {
            Fork loop = new Fork(forks++, new ArrayList<>());
            Step body = compile(repeat.body(), loop);
            loop.ways().addAll(ways(repeat, body, next));
            first = required == 0 ? loop : body;
            required--;
        } else {
            for (int i = required; i < repeat.most(); i++) {
                first = new Fork(forks++, ways(repeat, compile(repeat.body(), first), next));
            }
        }
        for (int i = 0; i < required; i++) {
            first = compile(repeat.body(), first);
        }
        return first;
    }

    private static List<Step> ways(Repeat repeat, Step again, Step onward) {
        return repeat.lazy() ? List.of(onward, again) : List.of(again, onward);
    }

    boolean finds(String text) {
        return new Scan(text).next(0) != null;
    }

    @Nullable
    String first(String text) {
        int[] marks = new Scan(text).next(0);
        return marks == null ? null : result(text, marks);
    }

    String replace(String text) {
        Scan scan = new Scan(text);
        StringBuilder replaced = new StringBuilder();
        int done = 0;
        for (int[] marks = scan.next(0); marks != null; marks = scan.next(done)) {
            replaced.append(text, done, marks[0]).append(result(text, marks));
            done = marks[1];
        }
        return replaced.append(text, done, text.length()).toString();
    }

    /** A group that took no part has both its marks at 0. */
    private String result(String text, int[] marks) {
        return search.result(plain -> plain, group -> text.substring(marks[2 * group], marks[2 * group + 1]));
    }

    /** The matches in one text. */
    private final class Scan {
        private final String text;
        private final List<BitSet> tried = Lists.generate(forks, fork -> new BitSet());
        private final Deque<Open> open = new ArrayDeque<>();

        Scan(String text) {
            this.text = text;
        }

        /** The marks of the first match at or after a place. */
        int @Nullable [] next(int from) {
            // What was tried beyond the last match has failed, but at its very end a fork may have led to it.
            tried.forEach(places -> places.clear(from));
            open.clear();
            int[] none = new int[SLOTS];
            for (int at = from;
                    at <= text.length();
                    at += at < text.length() ? Character.charCount(text.codePointAt(at)) : 1) {
                open.push(new Open(start, at, none));
                while (!open.isEmpty()) {
                    int[] marks = follow(open.pop());
                    if (marks != null) {
                        return marks;
                    }
                }
            }
            return null;
        }

        private int @Nullable [] follow(Open way) {
            Step step = way.step();
            int at = way.at();
            int[] marks = way.marks();
            while (!(step instanceof Done)) {
                if (step instanceof Take take
                        && at < text.length()
                        && take.set().contains(text.codePointAt(at))) {
                    at += Character.charCount(text.codePointAt(at));
                    step = take.next();
                } else if (step instanceof Check check && check.anchor().holds(text, at)) {
                    step = check.next();
                } else if (step instanceof Mark mark) {
                    marks = marks.clone();
                    marks[mark.slot()] = at;
                    step = mark.next();
                } else if (step instanceof Fork fork
                        && !tried.get(fork.number()).get(at)) {
                    tried.get(fork.number()).set(at);
                    for (int i = fork.ways().size() - 1; i > 0; i--) {
                        open.push(new Open(fork.ways().get(i), at, marks));
                    }
                    step = fork.ways().get(0);
                } else {
                    return null;
                }
            }
            return marks;
        }
    }
}
