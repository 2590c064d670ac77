package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.tools.init.words.Words;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What English names suggest about tables and columns. Every name here is in snake case. */
final class NameHints {
    private static final String ID = "id|key|code|no|nr|num|number|uuid|guid|sku|ref|sk|fk|pk";
    private static final String PLACES =
            "country|region|state|province|county|city|town|address|street|zip|zipcode|postal|postcode";
    private static final Pattern PLACE = Pattern.compile("(.*?)(?<![a-z])(?:" + PLACES + ")(?:_.*)?");
    private static final List<Set<String>> SYNONYMS = List.of(
            Set.of("customer", "user", "client", "buyer", "cust"),
            Set.of("employee", "staff", "manager", "rep", "salesperson", "emp"),
            Set.of("product", "article", "prod"),
            Set.of("seller", "vendor", "supplier", "merchant", "supp"),
            Set.of("shipper", "carrier", "via"),
            Set.of("store", "shop", "branch"));
    private static final Map<String, String> IRREGULAR = Map.of(
            "people", "person",
            "children", "child",
            "men", "man",
            "women", "woman",
            "movies", "movie",
            "series", "series",
            "species", "species",
            "news", "news",
            "analyses", "analysis",
            "indices", "index");

    private NameHints() {}

    /** A name that the model accepts, of at most so many characters. */
    static String legal(String name, String prefix, int longest) {
        String plain = Normalizer.normalize(Names.snakeCase(name), Normalizer.Form.NFKD)
                .replace("ß", "ss")
                .replaceAll("\\p{M}", "")
                .replaceAll("[^a-z0-9]+", "_")
                .replaceAll("^_|_$", "");
        String legal = plain.matches("[a-z].*") ? plain : prefix + "_" + plain;
        return legal.substring(0, Math.min(longest, legal.length())).replaceFirst("_$", "");
    }

    /** Adds the name to those taken, with a number if it is among them. */
    static String claim(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(free); number++) {
            free = name + "_" + number;
        }
        return free;
    }

    static String singular(String name) {
        String last = last(name);
        String one;
        if (IRREGULAR.containsKey(last)) {
            one = IRREGULAR.get(last);
        } else if (last.matches(".{2,}ies")) {
            one = last.replaceFirst("ies$", "y");
        } else if (last.matches(".*(?:ss|sh|ch|x|stat?us|^bus|campus|bonus)es")) {
            one = last.replaceFirst("es$", "");
        } else {
            one = last.matches(".*(?:ss|us|sis)|.{0,2}") && !last.matches("skus|menus")
                    ? last
                    : last.replaceFirst("s$", "");
        }
        return name.substring(0, name.length() - last.length()) + one;
    }

    /** The names without the first and last words that all of them share, as {@code raw_} is. */
    static List<String> distinctive(List<String> names) {
        for (String affix : List.of("^[^_]+_(?=[a-z])", "_[^_]+$")) {
            Pattern pattern = Pattern.compile(affix);
            Set<String> found = names.stream()
                    .map(name -> pattern.matcher(name)
                            .results()
                            .map(match -> match.group())
                            .findFirst()
                            .orElse(""))
                    .collect(Collectors.toSet());
            if (names.size() > 1
                    && found.size() == 1
                    && !found.contains("")
                    && !isEvent(found.iterator().next().replace("_", ""))) {
                return distinctive(
                        Lists.map(names, name -> pattern.matcher(name).replaceFirst("")));
            }
        }
        return names;
    }

    static boolean isIdentifier(String name) {
        return last(Words.of(name)).matches(ID) || name.matches("id_.+");
    }

    /** What an identifier identifies: {@code customer} for {@code customer_id} and for {@code customerid}. */
    static String stem(String name) {
        String last = last(Words.of(name));
        return last.matches(ID)
                ? name.replaceFirst("(?<=[^_])_?" + last + "$", "")
                : name.replaceFirst("^id_(?=.)", "");
    }

    /** Whether digits under this name are a label and no quantity. */
    static boolean isCode(String name) {
        return has(name, "zip|zipcode|postal|postcode|plz|phone|telephone|tel|fax|ssn|iban|isbn|ean|upc|gtin|barcode")
                && !has(name, "count|total|calls|minutes|id")
                && !NameKinds.isMoney(name);
    }

    static boolean isEvent(String name) {
        return singular(last(Words.of(name)))
                .matches("order|invoice|sale|transaction|purchase|payment|shipment|booking|reservation"
                        + "|receipt|rental|visit|ticket|claim|delivery|trip|session|encounter|header");
    }

    /** For a part of an address, what comes before it: {@code ship_} for {@code ship_city}. */
    static Optional<String> placePrefix(String name) {
        Matcher place = PLACE.matcher(Words.of(name));
        return place.matches() ? Optional.of(place.group(1)) : Optional.empty();
    }

    static boolean areSynonyms(String left, String right) {
        return SYNONYMS.stream()
                .anyMatch(words -> words.contains(last(Words.of(left))) && words.contains(last(Words.of(right))));
    }

    /** Whether the name is the other, perhaps with words before it. */
    static boolean endsWith(String name, String other) {
        String letters = name.replace("_", "");
        String end = other.replace("_", "");
        return letters.endsWith(end)
                && (("_" + Words.of(name)).endsWith("_" + Words.of(other))
                        || Words.areKnown(letters.substring(0, letters.length() - end.length())));
    }

    static boolean has(String name, String alternatives) {
        Pattern among = Pattern.compile("(?:.*_)?(?:" + alternatives + ")(?:_.*)?");
        return among.matcher(name).matches() || among.matcher(Words.of(name)).matches();
    }

    private static String last(String name) {
        return name.substring(name.lastIndexOf('_') + 1);
    }
}
