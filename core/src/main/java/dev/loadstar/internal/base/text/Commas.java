package dev.loadstar.internal.base.text;

import java.util.ArrayList;
import java.util.List;

/** Splits a list of names and expressions. */
public final class Commas {
    private Commas() {}

    /** At the commas that are outside brackets and quotes. Blank items are left out. */
    public static List<String> split(String list) {
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        char quote = 0;
        for (int i = 0; i < list.length(); i++) {
            char letter = list.charAt(i);
            if (quote != 0) {
                quote = letter == quote ? 0 : quote;
            } else if (letter == '\'' || letter == '"') {
                quote = letter;
            } else if (letter == '(' || letter == ')') {
                depth += letter == '(' ? 1 : -1;
            } else if (letter == ',' && depth <= 0) {
                items.add(list.substring(start, i));
                start = i + 1;
            }
        }
        items.add(list.substring(start));
        return items.stream().map(String::strip).filter(item -> !item.isEmpty()).toList();
    }
}
