package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Random;

/** Random searches, and rows whose text {@code s} has so few kinds of character that a pattern matches it in many ways. */
final class PatternGenerator {
    /** What a pattern made here may be refused for. */
    static final String REFUSALS = "can be empty|can match an empty text|is repeated|too many ways";

    private static final List<String> CHARACTERS = List.of(
            "a", "a", "a", "a", "b", "b", "b", "c", "A", "1", " ", ".", "-", "\n", "\r\n", "é", "É", "😀", "\\", "٣");
    private static final List<String> ATOMS = List.of(
            "a;a;a;b;b;ab;c;.;.;[ab];[^a];[a-c1];[^\\s.];[\\W1];[é-😀];\\d;\\D;\\w;\\W;\\s;\\S;\\.;\\\\;\\n;-;é;😀; "
                    .split(";", -1));
    private static final List<String> REPEATS = List.of("*", "*", "+", "+", "?", "?", "{2}", "{1,2}", "{0,3}", "{2,}");
    private static final List<String> REPLACEMENTS = List.of("", "-", "<\\0>", "<\\#>", "\\#1\\\\", "\\$$#é😀&");

    private final Random random;
    private final Generator others;
    private int groups;

    PatternGenerator(long seed) {
        this.random = new Random(seed);
        this.others = new Generator(seed);
    }

    List<Object> row() {
        List<Object> row = others.row();
        int kinds = random.nextBoolean() ? 8 : CHARACTERS.size();
        String text = String.join("", Lists.generate(random.nextInt(10), i -> pick(CHARACTERS.subList(0, kinds))));
        row.set(Generator.COLUMNS.indexOf(new Column("s", Type.TEXT)), random.nextInt(40) == 0 ? null : text);
        return row;
    }

    String expression() {
        groups = 0;
        String arguments = "s, '" + pick(List.of("", "", "", "", "(?i)", "(?s)")) + choice(2) + "'";
        String group = String.valueOf(groups == 0 ? 0 : random.nextInt(Math.min(groups, 9) + 1));
        return switch (random.nextInt(5)) {
            case 0 -> "regexp_like(" + arguments + ")";
            case 1, 2 -> "regexp_extract(" + arguments + ", " + group + ")";
            default ->
                "regexp_replace(" + arguments + ", '" + pick(REPLACEMENTS).replace("#", group) + "')";
        };
    }

    private String choice(int depth) {
        return String.join(
                "|",
                Lists.generate(
                        1 + random.nextInt(5) / 2 * random.nextInt(2),
                        option -> String.join(
                                "",
                                Lists.generate(
                                        random.nextInt(20) == 0 ? 0 : 1 + random.nextInt(depth + 1),
                                        i -> piece(depth)))));
    }

    private String piece(int depth) {
        if (random.nextInt(10) == 0) {
            return pick(List.of("^", "$", "\\b"));
        }
        String atom = pick(ATOMS);
        if (depth > 0 && random.nextInt(5) < 2) {
            boolean kept = random.nextInt(4) > 0;
            groups += kept ? 1 : 0;
            atom = (kept ? "(" : "(?:") + choice(depth - 1) + ")";
        }
        return random.nextBoolean() ? atom : atom + pick(REPEATS) + (random.nextInt(4) == 0 ? "?" : "");
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
