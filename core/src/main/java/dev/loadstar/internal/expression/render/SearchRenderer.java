package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.internal.expression.pattern.Spelling;
import dev.loadstar.internal.sql.Template;

/** The functions with a pattern. The usual SQL is for an engine that tries alternatives and repeats in order of preference. */
public interface SearchRenderer extends RendererBase {
    default Spelling spelling() {
        return Spelling.USUAL;
    }

    /** A search's pattern as a text. */
    default String pattern(RegexSearch search) {
        return text(spelling().write(search.pattern()));
    }

    default String search(Call call, String text) {
        RegexSearch search = Expressions.search(call);
        return switch (call.operator()) {
            case REGEXP_EXTRACT -> firstMatch(text, search);
            case REGEXP_REPLACE -> replaceMatches(text, search);
            default -> finds(text, pattern(search));
        };
    }

    default String finds(String text, String pattern) {
        return fill(Template.FINDS, text, pattern);
    }

    /** NULL without a match, and empty for a group that took no part in it. */
    default String firstMatch(String text, RegexSearch search) {
        return fill(
                "case when {0} then coalesce(regexp_extract({1}, {2}, {3}), {4}) end",
                finds(text, pattern(search)),
                text,
                pattern(search),
                search.groups().get(0),
                text(""));
    }

    default String replaceMatches(String text, RegexSearch search) {
        String replacement = search.result(plain -> plain.replace("\\", "\\\\"), this::reference);
        return fill("regexp_replace({0}, {1}, {2}, 'g')", text, pattern(search), text(replacement));
    }

    /** How a replacement refers to a group, or by 0 to the whole match. */
    default String reference(int group) {
        return "\\" + group;
    }
}
