package dev.loadstar.url;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.util.Locale;

/** One parameter of a URL, decoded. */
record Option(String name, String value) {
    /** The name that ssl-mode, ssl_mode and sslMode share. */
    String key() {
        return plain(name);
    }

    /** The same for the value. */
    String word() {
        return plain(value);
    }

    private static String plain(String text) {
        return text.replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
    }

    boolean isOn() {
        return switch (word()) {
            case "", "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw refusal("takes true or false.");
        };
    }

    int seconds() {
        if (!value.matches("\\d{1,6}")) {
            throw refusal("takes a number of seconds.");
        }
        return Integer.parseInt(value);
    }

    /** The error shows no value, and no odd name, which may be the rest of an unescaped password. */
    LoadstarException refusal(String reason) {
        String shown = name.matches("[A-Za-z_.-]{1,40}") ? "The URL's option `" + name + "` " : "An option of the URL ";
        return Fault.MODEL.failure(shown + reason);
    }

    @Override
    public String toString() {
        return "***";
    }
}
