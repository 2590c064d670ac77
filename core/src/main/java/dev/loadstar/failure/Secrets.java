package dev.loadstar.failure;

import java.util.regex.Pattern;

/** Hides passwords, and the credentials and query string of any URL, in text that is printed or stored. */
public final class Secrets {
    private static final Pattern CREDENTIALS = Pattern.compile("(://)[^\\s/?]*@");
    private static final Pattern QUERY = Pattern.compile("((?:jdbc:|://)[^\\s?]{0,2000}+\\?)[^\\s\"']*[^\\s\"'.,:)}]");
    private static final Pattern PASSWORD = Pattern.compile("(?i)(\\b(?:password|pwd)=)[^\\s;&\"']+");

    private Secrets() {}

    public static String mask(String text) {
        String masked = CREDENTIALS.matcher(text).replaceAll("$1***@");
        masked = QUERY.matcher(masked).replaceAll("$1***");
        return PASSWORD.matcher(masked).replaceAll("$1***");
    }
}
