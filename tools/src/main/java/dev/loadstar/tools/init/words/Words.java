package dev.loadstar.tools.init.words;

import dev.loadstar.internal.base.Lists;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parts the words of names that are run together, as in {@code salesorderid}. */
public final class Words {
    private static final Set<String> KNOWN = Set.of("""
        account acct active actor actual address agent album amount amt approval area article artist author average avg
        bal balance bank barcode base batch begin bill billing birth birthday body bonus book booking boss branch brand
        budget business buy buyer by campaign cancel card carrier cash category change channel charge child city claim
        class client close code color comment commission commit company contact contract cost count country county course
        create created credit currency current cust customer date datetime day debit delivery department dept
        description destination detail discount district division doctor document due duration email emp employee end
        entity entry event expense extended fare fax fee film finished first flag flight freight from full game genre
        goods grade gross group guid header height hire history home hour id index insert inserted inventory invoice is
        issue item job key label language last length level limit line list location login manager manufacture margin
        market master max measure media member method middle min minute model modified money month movie name nation net
        no num number of offer office online open order origin owner paid parent part password patient pay payment pct
        percent period person phone place plan player point policy position post postal postcode price priority prod
        product profit project promo promotion province purchase qty quantity quota rate rating reason receipt ref refund
        region rental reorder rep report required retail return revenue revision role route row safety salary sale
        schedule score segment sell seller sequence service session ship shipment shipped shipper shipping shop size sku
        sold source special staff standard start state status stock store street student subcategory subtotal supervisor
        supp supplier supply tag target tax teacher team term territory ticket time timestamp tip title to token total
        track transaction trip type unit update updated user uuid value vendor version via visit volume warehouse week
        weight width work year ytd zip zipcode zone""".split("\\s+"));

    /** Endings that are a word of their own even after a word that is not known. */
    private static final Pattern ENDING = Pattern.compile("([a-z]{3,}?)(uuid|guid|id|key|code|number|header|details?)");

    private static final Pattern ONE_WORD = Pattern.compile(
            ".*(?:paid|raid|maid|said|laid|caid|valid|quid|fluid|solid|grid|void|android|steroid|acid|rapid|humid|hybrid|lipid|pyramid"
                    + "|orchid|madrid|covid|monkey|donkey|hockey|turkey|whiskey|jockey|unicode)");

    private Words() {}

    /** The name, which is in snake case, with an underscore between all of its words. */
    public static String of(String name) {
        return Arrays.stream(name.split("_", -1)).map(Words::parted).collect(Collectors.joining("_"));
    }

    /** Whether the letters are known words throughout. */
    public static boolean areKnown(String letters) {
        return fewest(letters).isPresent();
    }

    private static String parted(String letters) {
        return fewest(letters).orElseGet(() -> {
            Matcher ending = ENDING.matcher(letters);
            return ending.matches() && !ONE_WORD.matcher(letters).matches()
                    ? ending.group(1) + "_" + ending.group(2)
                    : letters;
        });
    }

    /** The reading with the fewest known words, so that a discount is no count. */
    private static Optional<String> fewest(String letters) {
        Map<Integer, List<String>> readings = new HashMap<>(Map.of(0, List.of()));
        for (int start = 0; start < letters.length(); start++) {
            List<String> before = readings.get(start);
            for (int end = start + 2; before != null && end <= letters.length(); end++) {
                String word = letters.substring(start, end);
                if (isKnown(word)) {
                    readings.merge(
                            end,
                            Lists.concat(before, List.of(word)),
                            (old, other) -> other.size() <= old.size() ? other : old);
                }
            }
        }
        return Optional.ofNullable(readings.get(letters.length())).map(words -> String.join("_", words));
    }

    private static boolean isKnown(String word) {
        return KNOWN.contains(word)
                || (word.length() > 3 && word.endsWith("s") && KNOWN.contains(word.substring(0, word.length() - 1)));
    }
}
