package dev.loadstar.internal.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** SQL that a user wrote or an engine printed, as the tokens that a {@link SqlLexer} found. A place is a token's index. */
public final class SqlText {
    private static final Set<String> BEFORE_RELATION = Set.of("from", "join", "straight_join", "update");
    private static final Set<String> AFTER_RELATIONS = Set.of(
            "select", "where", "group", "having", "window", "order", "limit", "set", "values", "returning", "when");

    /** A word, a quoted name, a literal or a sign. */
    public record Token(String text, int start, int end) {
        /** As a keyword is compared: a quoted name keeps its quotes. */
        String word() {
            return text.toLowerCase(Locale.ROOT);
        }

        boolean isName() {
            boolean isWord = Character.isLetter(text.codePointAt(0)) || text.startsWith("_");
            return isQuoted() || (isWord && !text.contains("'"));
        }

        private boolean isQuoted() {
            return text.length() > 1 && "\"`[".indexOf(text.charAt(0)) >= 0;
        }

        /** Without quotes, in the case in which it is written. */
        public String name() {
            String quote = text.substring(text.length() - 1);
            return isQuoted() ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
        }

        public String folded() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A name that may be qualified, from its first token to its last.
     *
     * @param qualifier the names before the last dot; none for a bare name
     */
    public record Path(int first, int last, List<String> qualifier, String name) {
        /** The schema is its name, after its catalog's if it has one. */
        public boolean isIn(List<String> schema) {
            int omitted = schema.size() - qualifier.size();
            return omitted >= 0
                    && IntStream.range(0, qualifier.size())
                            .allMatch(i -> qualifier.get(i).equalsIgnoreCase(schema.get(omitted + i)));
        }

        public String folded() {
            return name.toLowerCase(Locale.ROOT);
        }
    }

    private final String text;
    private final List<Token> tokens;

    SqlText(String text, List<Token> tokens) {
        this.text = text;
        this.tokens = List.copyOf(tokens);
    }

    public List<Token> tokens() {
        return tokens;
    }

    /** The token at a place as {@link Token#word} has it; empty beyond either end. */
    public String word(int place) {
        return place < 0 || place >= tokens.size() ? "" : tokens.get(place).word();
    }

    /** Whether these words, which spaces separate, start at a place. */
    public boolean has(int place, String words) {
        String[] each = words.split(" ", -1);
        return IntStream.range(0, each.length).allMatch(i -> word(place + i).equals(each[i]));
    }

    /** The first place of some words from a place on, outside the brackets that open there; else the number of tokens. */
    public int find(int from, String words) {
        int depth = 0;
        for (int place = from; place < tokens.size(); place++) {
            if (depth == 0 && has(place, words)) {
                return place;
            }
            depth += word(place).equals("(") ? 1 : word(place).equals(")") ? -1 : 0;
        }
        return tokens.size();
    }

    public boolean contains(String words) {
        return IntStream.range(0, tokens.size()).anyMatch(place -> has(place, words));
    }

    /** The text of the tokens from one place up to another. */
    public String slice(int from, int to) {
        return from >= to
                ? ""
                : text.substring(tokens.get(from).start(), tokens.get(to - 1).end());
    }

    public String rest(int from) {
        return slice(from, tokens.size());
    }

    /** The pieces between semicolons that hold anything. */
    public List<String> statements() {
        List<String> statements = new ArrayList<>();
        int first = 0;
        for (int place = 0; place <= tokens.size(); place++) {
            if (place == tokens.size() || word(place).equals(";")) {
                if (place > first) {
                    statements.add(slice(first, place));
                }
                first = place + 1;
            }
        }
        return statements;
    }

    /** Every word and quoted name, in lower case. */
    public Set<String> names() {
        return tokens.stream().filter(Token::isName).map(Token::folded).collect(Collectors.toSet());
    }

    public Optional<Path> path(int first) {
        if (!isName(first)) {
            return Optional.empty();
        }
        int last = first;
        while (word(last + 1).equals(".") && isName(last + 2)) {
            last += 2;
        }
        return Optional.of(path(first, last));
    }

    private Path path(int first, int last) {
        List<String> qualifier = IntStream.iterate(first, place -> place < last, place -> place + 2)
                .mapToObj(place -> tokens.get(place).name())
                .toList();
        return new Path(first, last, qualifier, tokens.get(last).name());
    }

    private boolean isName(int place) {
        return place < tokens.size() && tokens.get(place).isName();
    }

    /** The names in its FROM clauses and their like, less those of its common table expressions. */
    public List<Path> relations() {
        Set<String> common = IntStream.range(0, tokens.size())
                .filter(place -> Set.of("with", "recursive", ",").contains(word(place - 1)) && isName(place))
                .filter(place -> has(word(place + 1).equals("(") ? find(place + 2, ")") + 1 : place + 1, "as ("))
                .mapToObj(place -> tokens.get(place).name())
                .collect(Collectors.toSet());
        List<Path> found = new ArrayList<>();
        Deque<Boolean> outer = new ArrayDeque<>();
        boolean listing = false;
        boolean expected = false;
        for (int place = 0; place < tokens.size(); place++) {
            String word = word(place);
            if (word.equals("(")) {
                outer.push(listing);
                listing = expected;
            } else if (word.equals(")")) {
                listing = Objects.requireNonNullElse(outer.poll(), false);
                expected = false;
            } else if (opensRelations(place)) {
                listing = true;
                expected = true;
            } else if (AFTER_RELATIONS.contains(word) || has(place, "key update")) {
                listing = false;
                expected = false;
            } else {
                if (expected) {
                    path(place)
                            .filter(path -> !path.qualifier().isEmpty() || !common.contains(path.name()))
                            .ifPresent(found::add);
                }
                expected = word.equals("table") || (listing && word.equals(","));
            }
        }
        return found;
    }

    private boolean opensRelations(int place) {
        return word(place).equals("using")
                ? !word(place + 1).equals("(")
                : BEFORE_RELATION.contains(word(place))
                        && !Set.of("distinct", "key", "then", "for", "on", ".").contains(word(place - 1));
    }

    /** The text with others in the places of some tokens. */
    public String with(Map<Integer, String> replacements) {
        StringBuilder changed = new StringBuilder(text);
        new TreeMap<>(replacements)
                .descendingMap()
                .forEach((place, other) -> changed.replace(
                        tokens.get(place).start(), tokens.get(place).end(), other));
        return changed.toString();
    }

    /** The text with new names for some columns, given by their old ones in lower case, at the places that pass a test. */
    public String renaming(Map<String, String> renames, IntPredicate where) {
        return renaming(renames, where, Sql::quote);
    }

    public String renaming(Map<String, String> renames, IntPredicate where, UnaryOperator<String> quote) {
        Map<Integer, String> replacements = new HashMap<>();
        for (int place = 0; place < tokens.size(); place++) {
            String renamed = isName(place) ? renames.get(tokens.get(place).folded()) : null;
            if (renamed != null && where.test(place)) {
                replacements.put(place, quote.apply(renamed));
            }
        }
        return with(replacements);
    }

    /** The text without the schema before some tables' names, so that common table expressions can stand in for them. */
    public String unqualified(List<String> schema, Set<String> tables) {
        Map<Integer, String> removed = new HashMap<>();
        for (int first = 0; first < tokens.size(); first++) {
            for (int last = first + 2;
                    last < tokens.size()
                            && word(last - 1).equals(".")
                            && !word(first - 1).equals(".");
                    last += 2) {
                Path path = path(first, last);
                if (path.isIn(schema) && tables.stream().anyMatch(path.name()::equalsIgnoreCase)) {
                    IntStream.range(first, last).forEach(place -> removed.put(place, ""));
                }
            }
        }
        return with(removed);
    }

    /** The names of some views, each after those that its query reads. */
    public static List<String> inOrderOfReading(Map<String, String> queries, SqlLexer lexer) {
        Map<String, Set<String>> waiting = new LinkedHashMap<>();
        queries.forEach((view, query) -> waiting.put(
                view, lexer.read(query).relations().stream().map(Path::folded).collect(Collectors.toSet())));
        List<String> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            String next = waiting.entrySet().stream()
                    .filter(view -> waiting.keySet().stream()
                            .noneMatch(other -> !other.equals(view.getKey())
                                    && view.getValue().contains(other.toLowerCase(Locale.ROOT))))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(waiting.keySet().iterator().next());
            waiting.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    @Override
    public String toString() {
        return text;
    }
}
