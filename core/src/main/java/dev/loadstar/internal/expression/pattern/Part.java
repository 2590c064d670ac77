package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.base.Lists;
import java.util.List;

/** A pattern, or a part of one. */
public sealed interface Part {

    /** One character of a set. */
    record One(CodePoints set) implements Part {}

    /** A place between characters. */
    enum Anchor implements Part {
        START,
        END,
        WORD_EDGE;

        public boolean holds(String text, int at) {
            return switch (this) {
                case START -> at == 0;
                case END -> at == text.length();
                case WORD_EDGE -> isWord(text, at - 1) != isWord(text, at);
            };
        }

        private static boolean isWord(String text, int at) {
            return at >= 0 && at < text.length() && CodePoints.WORD.contains(text.charAt(at));
        }
    }

    /** Parts in turn. */
    record Sequence(List<Part> parts) implements Part {
        static final Part EMPTY = new Sequence(List.of());
    }

    /** The first option with which the rest of the pattern matches. */
    record Choice(List<Part> options) implements Part {}

    /** A body that takes at least one character: as often as the rest of the pattern allows, or if lazy as seldom. */
    record Repeat(Part body, int least, int most, boolean lazy) implements Part {
        public static final int ENDLESS = Integer.MAX_VALUE;
    }

    /** A body whose text is kept. */
    record Group(int number, Part body) implements Part {}

    /** A place at which the body matches, or does not. Only {@link OneWay} makes these. */
    record Ahead(Part body, boolean matches) implements Part {}

    static Part sequence(Part... parts) {
        return new Sequence(List.of(parts));
    }

    default List<Part> children() {
        if (this instanceof Sequence sequence) {
            return sequence.parts();
        }
        if (this instanceof Choice choice) {
            return choice.options();
        }
        if (this instanceof Repeat repeat) {
            return List.of(repeat.body());
        }
        if (this instanceof Ahead ahead) {
            return List.of(ahead.body());
        }
        return this instanceof Group group ? List.of(group.body()) : List.of();
    }

    /** Whether it may match without taking a character. */
    default boolean canBeEmpty() {
        if (this instanceof Choice choice) {
            return choice.options().stream().anyMatch(Part::canBeEmpty);
        }
        if (this instanceof Repeat repeat) {
            return repeat.least() == 0;
        }
        return this instanceof Ahead
                || (!(this instanceof One) && children().stream().allMatch(Part::canBeEmpty));
    }

    /** A measure of what an engine compiles it to, which has a copy of a body for each counted repeat. */
    default long size() {
        if (this instanceof One one) {
            return 1L + one.set().edges().size() / 12;
        }
        long inside = children().stream().mapToLong(Part::size).sum();
        if (this instanceof Repeat repeat) {
            long copies = repeat.most() == Repeat.ENDLESS ? Math.max(1, repeat.least()) : repeat.most();
            // A further copy of a large set costs far less than the first.
            return repeat.body() instanceof One
                    ? inside + (copies - 1) * (1 + inside / 48)
                    : Math.min(inside * copies, Integer.MAX_VALUE);
        }
        return this instanceof Anchor
                ? 1
                : this instanceof Choice choice
                        ? Math.max(inside, choice.options().size())
                        : inside;
    }

    /** The same with only these groups, each numbered by its place in the list, from 1. */
    default Part keeping(List<Integer> groups) {
        List<Part> kept = Lists.map(children(), child -> child.keeping(groups));
        if (this instanceof Group group) {
            int place = groups.indexOf(group.number());
            return place < 0 ? kept.get(0) : new Group(place + 1, kept.get(0));
        }
        if (this instanceof Repeat repeat) {
            return new Repeat(kept.get(0), repeat.least(), repeat.most(), repeat.lazy());
        }
        if (this instanceof Ahead ahead) {
            return new Ahead(kept.get(0), ahead.matches());
        }
        return this instanceof Choice ? new Choice(kept) : this instanceof Sequence ? new Sequence(kept) : this;
    }
}
