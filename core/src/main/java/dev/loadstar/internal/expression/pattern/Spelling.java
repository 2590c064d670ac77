package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.pattern.Part.Ahead;
import dev.loadstar.internal.expression.pattern.Part.Anchor;
import dev.loadstar.internal.expression.pattern.Part.Choice;
import dev.loadstar.internal.expression.pattern.Part.Group;
import dev.loadstar.internal.expression.pattern.Part.One;
import dev.loadstar.internal.expression.pattern.Part.Repeat;
import dev.loadstar.internal.expression.pattern.Part.Sequence;
import java.util.HexFormat;
import java.util.List;

/**
 * How an engine writes patterns. Every class is written as its ranges, so no engine's tables, flags or locale matter.
 *
 * @param end the very end of the text
 * @param any any character
 * @param wordEdge the place between an ASCII word and anything else
 * @param control what precedes the two hexadecimal digits of a control character
 */
public record Spelling(String end, String any, String wordEdge, String control) {
    /** For an engine whose own word edge knows more letters than ASCII's. */
    public static final String EDGE_BY_LOOKING = "(?:(?<=w)(?!w)|(?<!w)(?=w))".replace("w", "[0-9A-Z_a-z]");

    public static final Spelling USUAL = new Spelling("\\z", "[\\s\\S]", EDGE_BY_LOOKING, "\\x");

    private static final String SPECIAL = "\\.[]{}()*+?^$|-&:";

    /** Never empty, and fit to stand beside another pattern. */
    public String write(Part part) {
        String written = inSequence(part);
        return written.isEmpty() ? "(?:)" : written;
    }

    /** One character of a set. */
    public String write(CodePoints set) {
        boolean negated = set.contains(Character.MAX_CODE_POINT);
        List<Integer> edges = (negated ? set.others() : set)
                .minus(CodePoints.range(Character.MIN_SURROGATE, Character.MAX_SURROGATE))
                .edges();
        if (edges.isEmpty()) {
            return any;
        }
        if (!negated && edges.size() == 2 && edges.get(0) + 1 == edges.get(1)) {
            return character(edges.get(0));
        }
        StringBuilder written = new StringBuilder(negated ? "[^" : "[");
        for (int i = 0; i < edges.size(); i += 2) {
            int first = edges.get(i);
            int last = edges.get(i + 1) - 1;
            written.append(character(first)).append(last > first ? "-" + character(last) : "");
        }
        return written.append(']').toString();
    }

    private String character(int point) {
        if (point < ' ') {
            return control + HexFormat.of().toHexDigits((byte) point);
        }
        return (SPECIAL.indexOf(point) >= 0 ? "\\" : "") + Character.toString(point);
    }

    private String inSequence(Part part) {
        if (part instanceof One one) {
            return write(one.set());
        }
        if (part instanceof Anchor anchor) {
            return switch (anchor) {
                case START -> "\\A";
                case END -> end;
                case WORD_EDGE -> wordEdge;
            };
        }
        String inside = String.join(part instanceof Choice ? "|" : "", Lists.map(part.children(), this::inSequence));
        if (part instanceof Repeat repeat) {
            return (repeat.body() instanceof One ? inside : "(?:" + inside + ")")
                    + count(repeat)
                    + (repeat.lazy() && repeat.least() < repeat.most() ? "?" : "");
        }
        if (part instanceof Ahead ahead) {
            return (ahead.matches() ? "(?=" : "(?!") + inside + ")";
        }
        return part instanceof Sequence ? inside : (part instanceof Group ? "(" : "(?:") + inside + ")";
    }

    private static String count(Repeat repeat) {
        if (repeat.most() == Repeat.ENDLESS) {
            return repeat.least() == 0 ? "*" : repeat.least() == 1 ? "+" : "{" + repeat.least() + ",}";
        }
        return "{" + repeat.least() + (repeat.least() == repeat.most() ? "" : "," + repeat.most()) + "}";
    }
}
