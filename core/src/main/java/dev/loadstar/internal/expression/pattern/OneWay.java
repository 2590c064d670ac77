package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.pattern.Part.Ahead;
import dev.loadstar.internal.expression.pattern.Part.Choice;
import dev.loadstar.internal.expression.pattern.Part.Group;
import dev.loadstar.internal.expression.pattern.Part.One;
import dev.loadstar.internal.expression.pattern.Part.Repeat;
import dev.loadstar.internal.expression.pattern.Part.Sequence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Rewrites a pattern for an engine that takes the longest match, so that it finds the first one by order of preference.
 * Wherever the next character does not settle a choice, a lookahead closes the later way while the earlier one leads to a
 * match: {@code (a|ab)c?} becomes {@code (a|(?!ac?)ab)c?}. Any other way that stays open ends sooner than the preferred one.
 */
final class OneWay {
    private static final int MOST_WORK = 20_000;

    private long work;

    private OneWay() {}

    static Part of(Part pattern) {
        return new OneWay().rewrite(pattern, Sequence.EMPTY);
    }

    /** Takes all that follows the part, to the end of the pattern. */
    private Part rewrite(Part part, Part rest) {
        spend(1);
        if (part instanceof Group group) {
            return new Group(group.number(), rewrite(group.body(), rest));
        }
        if (part instanceof Sequence sequence) {
            List<Part> parts = sequence.parts();
            return new Sequence(Lists.generate(
                    parts.size(),
                    i -> rewrite(parts.get(i), Part.sequence(new Sequence(parts.subList(i + 1, parts.size())), rest))));
        }
        if (part instanceof Choice choice) {
            List<Part> options = choice.options();
            return new Choice(Lists.generate(options.size(), i -> option(options.get(i), options.subList(0, i), rest)));
        }
        return part instanceof Repeat repeat ? repeat(repeat, rest) : part;
    }

    private Part option(Part option, List<Part> earlier, Part rest) {
        List<Part> rivals = Lists.filter(
                earlier,
                other -> !spelledApart(other, option)
                        && compete(Part.sequence(other, rest), Part.sequence(option, rest)));
        Part rewritten = rewrite(option, rest);
        return rivals.isEmpty()
                ? rewritten
                : Part.sequence(ahead(Part.sequence(new Choice(rivals), rest), false), rewritten);
    }

    private Part repeat(Repeat repeat, Part rest) {
        Part body = repeat.body();
        Part after = repeat.most() == 1 ? rest : Part.sequence(new Repeat(body, 0, Repeat.ENDLESS, false), rest);
        Part again = Part.sequence(body, after);
        Part rewritten = rewrite(body, after);
        boolean open = repeat.least() < repeat.most() && (repeat.lazy() ? compete(rest, again) : compete(again, rest));
        if (!open && !looksAhead(rewritten)) {
            return new Repeat(rewritten, repeat.least(), repeat.most(), false);
        }
        if (repeat.least() > 0) {
            return rewrite(
                    Part.sequence(
                            new Sequence(Collections.nCopies(repeat.least(), body)), fewer(repeat, repeat.least())),
                    rest);
        }
        if (repeat.most() != Repeat.ENDLESS) {
            return counted(repeat, rest);
        }
        if (repeat.lazy()) {
            return new Repeat(Part.sequence(ahead(rest, false), rewritten), 0, Repeat.ENDLESS, false);
        }
        Part loop = new Repeat(rewritten, 0, Repeat.ENDLESS, false);
        // The first lookahead changes no match. It mostly fails at once, and spares the second a search of the whole
        // text.
        return open ? Part.sequence(loop, ahead(rest, true), ahead(again, false)) : loop;
    }

    /** From none to so many, as that many choices in a row. Once one of them has stopped, the later ones stop too. */
    private Part counted(Repeat repeat, Part rest) {
        List<Part> steps = new ArrayList<>();
        for (int done = 1; done <= repeat.most(); done++) {
            Part after = Part.sequence(fewer(repeat, done), rest);
            Part take = rewrite(repeat.body(), after);
            steps.add(new Choice(
                    repeat.lazy()
                            ? List.of(Part.sequence(ahead(rest, false), take), ahead(rest, true))
                            : List.of(take, ahead(Part.sequence(repeat.body(), after), false))));
        }
        return new Sequence(steps);
    }

    private static Part fewer(Repeat repeat, int done) {
        int most = repeat.most() == Repeat.ENDLESS ? Repeat.ENDLESS : repeat.most() - done;
        return most == 0 ? Sequence.EMPTY : new Repeat(repeat.body(), 0, most, repeat.lazy());
    }

    /** Whether the later of two ways can match as much as the earlier one, at a place where that matches too. */
    private static boolean compete(Part earlier, Part later) {
        return earlier.canBeEmpty() || first(earlier).meets(first(later));
    }

    /** Whether they start with runs of single characters that no text has both of, as the words of a list do. */
    private static boolean spelledApart(Part left, Part right) {
        if (left instanceof Sequence ours && right instanceof Sequence theirs) {
            for (int i = 0; i < Math.min(ours.parts().size(), theirs.parts().size()); i++) {
                if (!(ours.parts().get(i) instanceof One our && theirs.parts().get(i) instanceof One their)) {
                    return false;
                }
                if (!our.set().meets(their.set())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The characters that a match can start with. */
    private static CodePoints first(Part part) {
        if (part instanceof One one) {
            return one.set();
        }
        CodePoints first = CodePoints.NONE;
        for (Part child : part.children()) {
            first = first.plus(first(child));
            if (part instanceof Sequence && !child.canBeEmpty()) {
                break;
            }
        }
        return first;
    }

    private static boolean looksAhead(Part part) {
        return part instanceof Ahead || part.children().stream().anyMatch(OneWay::looksAhead);
    }

    private Part ahead(Part body, boolean matches) {
        spend(body.size());
        return new Ahead(body.keeping(List.of()), matches);
    }

    private void spend(long amount) {
        work += amount;
        if (work > MOST_WORK) {
            throw PatternMistake.inPattern(
                    "This pattern can match one text in too many ways. Let each repeat stop by itself, as"
                            + " [^,]{1,200}, does and .{1,200}, does not, or write + for a large count.");
        }
    }
}
