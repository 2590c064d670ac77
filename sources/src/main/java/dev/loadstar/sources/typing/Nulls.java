package dev.loadstar.sources.typing;

import dev.loadstar.sources.engine.Engine;
import dev.loadstar.sources.format.Padding;
import java.text.Normalizer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The spellings of NULL that the model gives. Spaces around a cell do not count; letter case does. */
final class Nulls {
    private final Set<String> spellings = new TreeSet<>();

    Nulls(List<String> spellings) {
        spellings.forEach(spelling -> this.spellings.add(plain(spelling)));
    }

    private static String plain(String text) {
        return Normalizer.normalize(Padding.strip(text), Normalizer.Form.NFC);
    }

    boolean has(String cell) {
        return !spellings.isEmpty() && spellings.contains(plain(cell));
    }

    /** SQL for {@code value}, or for NULL where the text {@code cell} spells it. */
    String orElse(String cell, String value) {
        if (spellings.isEmpty()) {
            return value;
        }
        return "case when nfc_normalize(" + SqlCasts.stripped(cell) + ") in ("
                + spellings.stream().map(Engine::literal).collect(Collectors.joining(", ")) + ") then null else "
                + value + " end";
    }
}
