package dev.loadstar.cli.output;

import java.util.Map;

/**
 * What one stream can show.
 *
 * @param terminal whether a person is looking at it
 * @param redraws whether a line can be drawn over
 */
public record Style(boolean terminal, boolean redraws, boolean coloured) {
    /** A way to set text off, by its ANSI code. */
    public enum Ink {
        PLAIN("0"),
        BOLD("1"),
        FAINT("2"),
        RED("1;31"),
        GREEN("32"),
        YELLOW("33");

        private final String code;

        Ink(String code) {
            this.code = code;
        }
    }

    public static Style of(boolean terminal, Map<String, String> environment) {
        boolean redraws = terminal && !"dumb".equals(environment.get("TERM"));
        return new Style(
                terminal,
                redraws,
                redraws && environment.getOrDefault("NO_COLOR", "").isEmpty());
    }

    public String paint(Ink ink, String text) {
        return coloured && ink != Ink.PLAIN && !text.isEmpty() ? "\033[" + ink.code + "m" + text + "\033[0m" : text;
    }
}
