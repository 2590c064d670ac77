package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Map;

/**
 * One HTML document that needs no other file.
 *
 * @param policy its Content-Security-Policy, which it also holds, for an HTTP header
 */
public record Page(String html, String policy) {
    private static final TemplateEngine TEMPLATES =
            TemplateEngine.createPrecompiled(null, ContentType.Html, null, Page.class.getPackageName());

    /** Where a page is read. */
    public enum Mode {
        /** From a file, with no network. */
        FILE,
        /** From a server, which the explorer may ask. */
        LIVE
    }

    /** The dashboard and the description of a warehouse. It runs the saved queries, and reads no source. */
    public static Page render(Answers answers, Mode mode) {
        Assets assets = mode == Mode.LIVE ? Assets.LIVE : Assets.FILE;
        return of("page.jte", assets, Map.of("assets", assets, "answers", answers, "live", mode == Mode.LIVE));
    }

    /** What stands in for it while the warehouse is not built, or is busy. */
    public static Page notice(String title, String message) {
        return of("notice.jte", Assets.NOTICE, Map.of("title", title, "message", message));
    }

    private static Page of(String template, Assets assets, Map<String, Object> parameters) {
        StringOutput html = new StringOutput();
        TEMPLATES.render(template, parameters, html);
        return new Page(html.toString(), assets.policy());
    }
}
