package dev.loadstar.internal.base.text;

import java.util.regex.Pattern;

/** Hides passwords, and the credentials and query string of any URL, in text that is printed or stored. */
public final class Secrets {
    /** A password may hold any character, so after "user:" all is hidden up to the last @, unless a port and a query follow. */
    private static final Pattern CREDENTIALS =
            Pattern.compile("(://)(?:[^\\s/@:]{0,200}+:(?!\\d+(?:/\\w*)?\\?\\w+=)\\S{0,4000}|[^\\s/?]{0,500})@");

    private static final Pattern QUERY = Pattern.compile("((?:jdbc:|://)[^\\s?]{0,2000}+\\?)[^\\s\"']*[^\\s\"'.,:)}]");
    private static final Pattern PASSWORD = Pattern.compile("(?i)(\\b(?:password|pwd)=)[^\\s;&\"']+");

    private static final Pattern BARE_QUERY = Pattern.compile("(\\w\\?)[\\w.-]{1,100}+=[^\\s\"']*[^\\s\"'.,:)}]");

    private Secrets() {}

    public static String mask(String text) {
        String masked = CREDENTIALS.matcher(text).replaceAll("$1***@");
        masked = BARE_QUERY.matcher(masked).replaceAll("$1***");
        masked = QUERY.matcher(masked).replaceAll("$1***");
        return PASSWORD.matcher(masked).replaceAll("$1***");
    }
}
