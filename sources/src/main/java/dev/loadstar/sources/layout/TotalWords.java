package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.text.TotalWord;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The labels that reports give to a total. */
public final class TotalWords {
    private static final int LONGEST = 80;
    private static final int MOST_REMEMBERED = 10_000;
    private static final Pattern WORD = Pattern.compile(TotalWord.ANY);
    private static final Pattern PHRASE =
            Pattern.compile("all|overall|.* (?:sub)?totals?|(?:" + TotalWord.ANY + ") (?:for|of|all|für|de|du|des) .*");
    private static final Pattern QUALIFIER = Pattern.compile("grand|gran|sub|sous|net|gross|overall|g[eé]n[eé]rale?"
            + "|geral|amount|value|sales|revenue|due|items?|rows?|records?|orders?|year|month|period|ytd|[qh]|fy"
            + "|usd|eur|gbp|chf|jpy|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
            + "|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+");

    private final Set<String> columns;
    private final Map<String, Boolean> seen = new HashMap<>();

    /** Whether a sheet's name says that it sums up the others. */
    public static boolean namesSummary(String sheet) {
        return new TotalWords(List.of()).isLabel(sheet) || sheet.equalsIgnoreCase("summary");
    }

    TotalWords(List<String> names) {
        columns = names.stream()
                .flatMap(name -> BETWEEN_WORDS.splitAsStream(Names.snakeCase(name)))
                .collect(Collectors.toSet());
    }

    /** Whether the cell means "total", as "Grand total" does and "Total Recall" does not. */
    boolean isLabel(String cell) {
        List<String> words = words(cell);
        String phrase = String.join(" ", words);
        return WORD.matcher(phrase).matches()
                || PHRASE.matcher(phrase).matches()
                || (containsTotalWord(cell)
                        && words.stream()
                                .allMatch(WORD.asMatchPredicate()
                                        .or(QUALIFIER.asMatchPredicate())
                                        .or(columns::contains)));
    }

    /** Like {@link #isLabel}, but cached, since it is asked of every row. */
    boolean isSubtotal(String cell) {
        int letter = 0;
        while (letter < cell.length() && !Character.isLetter(cell.charAt(letter))) {
            letter++;
        }
        if (letter == cell.length() || cell.length() > LONGEST) {
            return false;
        }
        if (seen.size() == MOST_REMEMBERED) {
            seen.clear();
        }
        return seen.computeIfAbsent(cell, text -> containsTotalWord(text) && isLabel(text));
    }

    boolean containsTotalWord(String cell) {
        return words(cell).stream().anyMatch(WORD.asMatchPredicate());
    }

    private static List<String> words(String cell) {
        return cell.length() > LONGEST
                ? List.of()
                : BETWEEN_WORDS
                        .splitAsStream(cell.toLowerCase(Locale.ROOT))
                        .filter(word -> !word.isEmpty())
                        .toList();
    }
}
