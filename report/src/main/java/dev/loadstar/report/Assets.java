package dev.loadstar.report;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Resources;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The styles and scripts inside a page, and the Content-Security-Policy that lets nothing else in. */
record Assets(String style, List<String> scripts, String policy) {
    private static final String CHARTS = "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";

    static final Assets FILE = of(
            List.of("base.css", "page.css"),
            List.of("theme.js", CHARTS, "answer.js", "chart.js", "diagram.js", "page.js"),
            "'none'");
    static final Assets LIVE = of(
            List.of("base.css", "page.css", "explorer.css"),
            List.of(
                    "theme.js",
                    CHARTS,
                    "answer.js",
                    "chart.js",
                    "diagram.js",
                    "page.js",
                    "parts.js",
                    "question.js",
                    "dialog.js",
                    "explorer.js"),
            "'self'");
    static final Assets NOTICE = of(List.of("base.css"), List.of("theme.js", "notice.js"), "'none'");

    private static Assets of(List<String> styles, List<String> scripts, String connections) {
        String style = styles.stream().map(Assets::read).collect(Collectors.joining("\n"));
        List<String> code = Lists.map(scripts, Assets::read);
        return new Assets(
                style,
                code,
                "default-src 'none'; script-src " + hashes(code.stream()) + "; style-src " + hashes(Stream.of(style))
                        + "; img-src data:; connect-src " + connections + "; base-uri 'none'; form-action 'none'");
    }

    private static String read(String name) {
        // A browser hashes the text after it has normalised the ends of lines.
        return Resources.read(Assets.class, name).replace("\r\n", "\n");
    }

    private static String hashes(Stream<String> texts) {
        return texts.map(text -> Fingerprint.digest().digest(text.getBytes(StandardCharsets.UTF_8)))
                .map(hash -> "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'")
                .collect(Collectors.joining(" "));
    }
}
