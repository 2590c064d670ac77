package dev.loadstar.internal.sql;

import java.util.Set;
import java.util.regex.Pattern;

/** Tells whether a query's rows follow from some tables alone. In doubt they do not, which costs only its time. */
public final class Determinism {
    /** What may stand before a bracket: keywords, types, and functions of nothing but their arguments. */
    private static final Set<String> PURE = words("""
            select from join on using where and or not in exists any all some as materialized with recursive by having
            union intersect except distinct case when then else between like is over filter group values lateral
            decimal numeric varchar char cast try_cast coalesce nullif ifnull if iif greatest least
            count sum avg min max row_number rank dense_rank ntile lag lead first_value last_value
            abs round floor ceil ceiling mod power sqrt sign lower upper trim ltrim rtrim length substr substring
            replace concat concat_ws left right lpad rpad instr strpos split_part date_trunc date_part year month day""");

    /** What reads the clock or the session, or draws lots, without brackets. */
    private static final Pattern IMPURE = Pattern.compile(
            "current_\\w+|utc_\\w+|localtime(?:stamp)?|sysdate|(?:session_|system_)?user|tablesample|sample|@|next"
                    + "|'\\s*(?:now|today|tomorrow|yesterday)\\b.*'");

    private Determinism() {}

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }

    /** The tables' names must be in lower case. */
    public static boolean readsOnly(String query, Set<String> tables) {
        SqlText text = SqlLexer.SEARCHING.read(query);
        for (int place = 0; place < text.tokens().size(); place++) {
            SqlText.Token token = text.tokens().get(place);
            boolean calls = token.isName() && text.word(place + 1).equals("(");
            if (IMPURE.matcher(token.word()).matches()
                    || (calls
                            && (!PURE.contains(token.word())
                                    || text.word(place - 1).equals(".")))
                    || (isText(token)
                            && Set.of("from", "join", ",").contains(text.word(place - 1))
                            && token.text().contains("."))
                    // Engines differ on what these begin, so the tokens after them may be others.
                    || token.text().contains("\\")
                    || token.text().startsWith("$")) {
                return false;
            }
        }
        return !query.contains("#")
                && text.relations().stream()
                        .allMatch(path -> path.qualifier().isEmpty() && tables.contains(path.folded()));
    }

    private static boolean isText(SqlText.Token token) {
        return token.text().startsWith("'");
    }
}
