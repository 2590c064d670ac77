package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One HTML document that needs no other file.
 *
 * @param policy its Content-Security-Policy, which it also holds, for an HTTP header
 * @param warnings its cautions, the saved queries' warnings, and the whole errors of those that failed, which the
 *     page does not hold
 */
public record Page(String html, String policy, List<String> warnings) {
    private static final TemplateEngine TEMPLATES =
            TemplateEngine.createPrecompiled(null, ContentType.Html, null, Page.class.getPackageName());

    /** Where a page is read. */
    public enum Mode {
        /** From a file, with no network. */
        FILE(Duration.ofMinutes(5)),
        /** From a server, which the explorer may ask. */
        LIVE(Duration.ofSeconds(30));

        private final Duration timeout;

        Mode(Duration timeout) {
            this.timeout = timeout;
        }

        /** How long one query may run. */
        public Duration timeout() {
            return timeout;
        }
    }

    /** The dashboard and the description of a warehouse. It runs the saved queries, and reads no source. */
    public static Page render(Answers answers, Mode mode) {
        Assets assets = mode == Mode.LIVE ? Assets.LIVE : Assets.FILE;
        Site site = Site.read(answers, mode);
        answers.requireSameTables();
        return new Page(
                html("page.jte", Map.of("assets", assets, "site", site)),
                assets.policy(),
                Stream.concat(
                                site.standing().cautions().stream(),
                                site.cards().stream().flatMap(Card::warnings))
                        .toList());
    }

    /** The page that is shown instead when the warehouse cannot be read. If the problem is passing, it reloads itself. */
    public static Page notice(String title, String message, boolean passing) {
        return new Page(
                html("notice.jte", Map.of("title", title, "message", message, "passing", passing)),
                Assets.NOTICE.policy(),
                List.of());
    }

    private static String html(String template, Map<String, Object> parameters) {
        StringOutput html = new StringOutput();
        TEMPLATES.render(template, parameters, html);
        return html.toString();
    }
}
