package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.expression.pattern.Part.Anchor;
import dev.loadstar.internal.expression.pattern.Part.Choice;
import dev.loadstar.internal.expression.pattern.Part.Group;
import dev.loadstar.internal.expression.pattern.Part.One;
import dev.loadstar.internal.expression.pattern.Part.Repeat;
import dev.loadstar.internal.expression.pattern.Part.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a pattern, and refuses whatever engines would not match alike. */
final class PatternParser {
    private static final int LONGEST = 2000;
    private static final int LARGEST = 1000;
    private static final int DEEPEST = 16;
    private static final int MOST_REPEATS = 255;

    private static final Pattern FLAGS = Pattern.compile("\\(\\?(i|s|is|si)\\)");
    private static final Pattern COUNT = Pattern.compile("\\{([0-9]{1,9})(,([0-9]{1,9})?)?}");
    private static final Pattern CODE = Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|x\\{(\\p{XDigit}{1,6})}");
    private static final Pattern PROPERTY = Pattern.compile("[pP]\\{(L|Lu|Ll|M|N)}");
    private static final Map<String, CodePoints> PROPERTIES = new ConcurrentHashMap<>();

    private final String text;
    private boolean ignoresCase;
    private boolean dotTakesNewline;
    private int position;
    private int groups;

    private PatternParser(String text) {
        this.text = text;
    }

    static Part parse(String text) {
        if (text.length() > LONGEST) {
            throw tooLarge();
        }
        Part pattern = new PatternParser(text).whole();
        if (pattern.size() > LARGEST) {
            throw tooLarge();
        }
        return pattern;
    }

    private static PatternMistake tooLarge() {
        return PatternMistake.inPattern("This pattern is too large. It may have " + LONGEST + " characters, and "
                + LARGEST + " parts with its counted repeats written out. Split it, or write + for a large count.");
    }

    private Part whole() {
        String flags = accept(FLAGS).map(found -> found.group(1)).orElse("");
        ignoresCase = flags.contains("i");
        dotTakesNewline = flags.contains("s");
        Part pattern = choice(0);
        if (position < text.length()) {
            throw mistake(position, "this ) closes no group. Write \\) for the character.");
        }
        return pattern;
    }

    private Part choice(int depth) {
        List<Part> options = new ArrayList<>();
        do {
            List<Part> parts = new ArrayList<>();
            while (position < text.length() && !at("|") && !at(")")) {
                parts.add(repeated(atom(depth)));
            }
            options.add(parts.size() == 1 ? parts.get(0) : new Sequence(parts));
        } while (accept("|"));
        return options.size() == 1 ? options.get(0) : new Choice(options);
    }

    private Part repeated(Part body) {
        int start = position;
        int least;
        int most;
        if (accept("*") || accept("+") || accept("?")) {
            least = text.charAt(start) == '+' ? 1 : 0;
            most = text.charAt(start) == '?' ? 1 : Repeat.ENDLESS;
        } else if (at("{")) {
            MatchResult count = accept(COUNT)
                    .orElseThrow(() -> mistake(
                            start, "this { starts no count. Write {2}, {2,} or {0,2}, or \\{ for the character."));
            least = Integer.parseInt(count.group(1));
            most = count.group(2) == null
                    ? least
                    : count.group(3) == null ? Repeat.ENDLESS : Integer.parseInt(count.group(3));
            if (least > most || most == 0 || (most == Repeat.ENDLESS ? least : most) > MOST_REPEATS) {
                throw mistake(
                        start,
                        "a count must rise, and end between 1 and " + MOST_REPEATS
                                + ". For more, write + and test the length.");
            }
        } else {
            return body;
        }
        boolean lazy = accept("?");
        if (at("*") || at("+") || at("?") || at("{")) {
            throw mistake(position, "a repeat follows a repeat. Remove one; there are no possessive repeats.");
        }
        if (!body.canBeEmpty()) {
            return new Repeat(body, least, most, lazy);
        }
        if (most > 1) {
            throw mistake(
                    start,
                    "what is repeated can be empty, where engines stop differently. Make it take a character, as in (a|b)* for (a*|b)*.");
        }
        return least == 1 ? body : new Choice(lazy ? List.of(Sequence.EMPTY, body) : List.of(body, Sequence.EMPTY));
    }

    private Part atom(int depth) {
        int start = position;
        if (accept("(")) {
            return group(start, depth + 1);
        }
        if (accept("^") || accept("\\A")) {
            return Anchor.START;
        }
        if (accept("$") || accept("\\z")) {
            return Anchor.END;
        }
        if (accept("\\b")) {
            return Anchor.WORD_EDGE;
        }
        if (accept(".")) {
            return new One(
                    dotTakesNewline
                            ? CodePoints.ALL
                            : CodePoints.range('\n', '\n').others());
        }
        if (at("*") || at("+") || at("?") || at("{")) {
            char sign = text.charAt(start);
            throw mistake(
                    start,
                    "this " + sign + " repeats nothing. Write \\" + sign + " for the character, or .* for any text.");
        }
        return new One(
                accept("[")
                        ? set(start)
                        : named().orElseGet(() -> {
                            int point = character();
                            return cased(CodePoints.range(point, point));
                        }));
    }

    private Part group(int start, int depth) {
        if (depth > DEEPEST) {
            throw mistake(start, "groups are nested more than " + DEEPEST + " deep. Remove some brackets.");
        }
        boolean kept = !accept("?:");
        if (kept && at("?")) {
            throw mistake(start, adviceOnGroup());
        }
        int number = kept ? ++groups : 0;
        Part body = choice(depth);
        if (!accept(")")) {
            throw mistake(start, "this ( is never closed. Close it, or write \\( for the character.");
        }
        return kept ? new Group(number, body) : body;
    }

    private String adviceOnGroup() {
        if (at("?=") || at("?!") || at("?<=") || at("?<!")) {
            return "there is no lookahead or lookbehind. Match that text too and put a group around what you want, or test it with a second regexp_like.";
        }
        return at("?<") || at("?P")
                ? "a group has no name. Write (...), and refer to it by its number."
                : "a group starts with ( or (?:. The only flags are (?i), (?s) and (?is), at the very start.";
    }

    private CodePoints set(int start) {
        boolean negated = accept("^");
        CodePoints members = CodePoints.NONE;
        if (at("]")) {
            throw mistake(position, "a class cannot be empty. Write \\] for the character.");
        }
        if (at(":") && text.startsWith(":]", text.indexOf(']', position) - 1) && !at(":]")) {
            throw posixClass(start);
        }
        while (!accept("]")) {
            if (position == text.length()) {
                throw mistake(start, "this [ is never closed. Close it, or write \\[ for the character.");
            }
            members = members.plus(member());
        }
        CodePoints set = negated ? members.others() : members;
        if (set.minus(CodePoints.range(Character.MIN_SURROGATE, Character.MAX_SURROGATE))
                .isEmpty()) {
            throw mistake(start, "this class has no character. Remove it.");
        }
        return set;
    }

    private CodePoints member() {
        int start = position;
        if (at("[:")) {
            throw posixClass(start);
        }
        if (at("[") || at("&&")) {
            throw mistake(
                    start, "classes do not nest or intersect. Write \\" + text.charAt(start) + " for the character.");
        }
        Optional<CodePoints> named = named();
        if (named.isPresent()) {
            return named.get();
        }
        int first = character();
        int last = first;
        if (!at("-]") && position + 1 < text.length() && accept("-")) {
            last = named().isPresent() ? -1 : character();
        }
        if (last < first) {
            throw mistake(start, "a range must go from one character up to another. Write \\- for a hyphen.");
        }
        return cased(CodePoints.range(first, last));
    }

    private PatternMistake posixClass(int start) {
        return mistake(
                start,
                "there are no classes like [:alpha:]. Write a-zA-Z, \\d or \\s, or \\p{L} for the letters of all scripts.");
    }

    private CodePoints cased(CodePoints set) {
        return ignoresCase ? set.inBothCases() : set;
    }

    /** The class that an escape names, which a capital letter negates. */
    private Optional<CodePoints> named() {
        if (!at("\\") || position + 1 == text.length() || "dDwWsSpP".indexOf(text.charAt(position + 1)) < 0) {
            return Optional.empty();
        }
        int start = position++;
        char letter = text.charAt(position);
        CodePoints set;
        if (letter == 'p' || letter == 'P') {
            String name = accept(PROPERTY)
                    .orElseThrow(
                            () -> mistake(
                                    start,
                                    "this property is unknown. Write \\p{L}, \\p{Lu}, \\p{Ll}, \\p{M} or \\p{N}, or list the characters."))
                    .group(1);
            set = cased(PROPERTIES.computeIfAbsent(name, PatternParser::property));
        } else {
            position++;
            set = switch (Character.toLowerCase(letter)) {
                case 'd' -> CodePoints.DIGITS;
                case 'w' -> CodePoints.WORD;
                default -> CodePoints.SPACES;
            };
        }
        return Optional.of(Character.isUpperCase(letter) ? set.others() : set);
    }

    /** Each engine knows another version of Unicode, so all are given this Java's characters. */
    private static CodePoints property(String name) {
        Set<Byte> types = switch (name) {
            case "Lu" -> Set.of(Character.UPPERCASE_LETTER);
            case "Ll" -> Set.of(Character.LOWERCASE_LETTER);
            case "M" -> Set.of(Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.ENCLOSING_MARK);
            case "N" -> Set.of(Character.DECIMAL_DIGIT_NUMBER, Character.LETTER_NUMBER, Character.OTHER_NUMBER);
            default ->
                Set.of(
                        Character.UPPERCASE_LETTER,
                        Character.LOWERCASE_LETTER,
                        Character.TITLECASE_LETTER,
                        Character.MODIFIER_LETTER,
                        Character.OTHER_LETTER);
        };
        return CodePoints.where(point -> types.contains((byte) Character.getType(point)));
    }

    private int character() {
        int start = position;
        boolean escaped = accept("\\");
        if (position == text.length()) {
            throw mistake(start, "nothing follows this backslash. Write \\\\ for the character.");
        }
        Optional<MatchResult> code = escaped ? accept(CODE) : Optional.empty();
        if (code.isPresent()) {
            int point = Integer.parseInt(code.get().group().replaceAll("[xu{}]", ""), 16);
            if (point > Character.MAX_CODE_POINT || Character.getType(point) == Character.SURROGATE) {
                throw mistake(
                        start,
                        "this is the code of no character. Write the character itself, or its whole code as in \\x{1F600}.");
            }
            return point;
        }
        int point = text.codePointAt(position);
        position += Character.charCount(point);
        if (!escaped || point > 'z' || !Character.isLetterOrDigit(point)) {
            return point;
        }
        int control = "tnrf".indexOf(point);
        if (control < 0) {
            throw mistake(start, "there is no \\" + (char) point + ". " + adviceOnEscape(point));
        }
        return "\t\n\r\f".charAt(control);
    }

    private static String adviceOnEscape(int letter) {
        return switch (letter) {
            case 'y', 'm', 'M' -> "Write \\b for the edge of a word.";
            case 'B' -> "Match the character beside it with \\w or \\W.";
            case 'Z' -> "Write $ for the end of the text.";
            case 'Q', 'E' -> "Put a backslash before each special character.";
            case 'x', 'u' -> "Write a code as \\x41, \\u0041 or \\x{41}.";
            default ->
                Character.isDigit(letter)
                        ? "A pattern cannot refer to its own groups. Compare two results of regexp_extract."
                        : "Write \\d, \\w, \\s, \\t, \\n or \\r, or \\\\ for a backslash.";
        };
    }

    private boolean at(String wanted) {
        return text.startsWith(wanted, position);
    }

    private boolean accept(String wanted) {
        boolean found = at(wanted);
        position += found ? wanted.length() : 0;
        return found;
    }

    private Optional<MatchResult> accept(Pattern wanted) {
        Matcher found = wanted.matcher(text).region(position, text.length());
        if (!found.lookingAt()) {
            return Optional.empty();
        }
        position = found.end();
        return Optional.of(found);
    }

    private PatternMistake mistake(int at, String message) {
        return PatternMistake.inPattern(
                "At character " + (text.codePointCount(0, at) + 1) + " of the pattern, " + message);
    }
}
