package dev.loadstar.url;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a URL demands of TLS, in the words of any client. Drivers ignore the options that they do not know, so each one about
 * TLS is either understood here or refused. Of several demands the strongest holds.
 */
final class Tls {
    /** From the weakest. */
    enum Level {
        OFF,
        ALLOW,
        PREFER,
        REQUIRE,
        VERIFY_CA,
        VERIFY_FULL;

        /** As libpq spells it in {@code sslmode}. */
        String sslMode() {
            return this == OFF ? "disable" : name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** In place of a file: the authorities that the JVM trusts. */
    static final String SYSTEM = "system";

    private static final Pattern ABOUT_TLS =
            Pattern.compile("(?<!acce|cla|pa|proce|addre)ssl|tls|cert(?!ain)|encrypt|secure");

    private final List<Level> levels = new ArrayList<>();
    private final List<Option> others = new ArrayList<>();
    private Optional<String> authority = Optional.empty();

    /** Whether a bare switch such as ssl=true asks for TLS, and whether another option says how far to verify. */
    private boolean switchedOn;

    private boolean checksStated;

    /** The options in {@code driversOwn} are left to the driver, which honours them. */
    Tls(List<Option> options, Set<String> driversOwn) {
        for (Option option : options) {
            if (driversOwn.contains(option.key()) || !take(option)) {
                others.add(option);
            }
        }
    }

    /** The options that are left for the driver. */
    List<Option> others() {
        return others;
    }

    /** The file of the certificates to trust. */
    Optional<String> authority() {
        return authority;
    }

    void atLeast(Level level) {
        levels.add(level);
    }

    /** The strongest level demanded, if any. {@code ofSwitch} is what a bare ssl=true means in this kind of URL. */
    Optional<Level> level(Level ofSwitch) {
        List<Level> all = new ArrayList<>(levels);
        if (switchedOn) {
            all.add(checksStated ? Level.REQUIRE : ofSwitch);
        }
        return all.stream().max(Comparator.naturalOrder());
    }

    private boolean take(Option option) {
        switch (option.key()) {
            case "sslmode", "tlsmode", "sslaccept" -> state(mode(option));
            case "ssl", "usessl", "tls", "usetls", "sslenabled", "encrypt" -> toggle(option);
            case "requiressl", "sslrequired", "requiretls" -> demandIf(option.isOn(), Level.REQUIRE);
            case "ssldisabled" -> demandIf(option.isOn(), Level.OFF);
            case "verifyservercertificate", "sslverifycert" -> check(option.isOn(), Level.VERIFY_CA);
            case "sslverifyidentity", "sslverifyservercert", "sslverify" -> check(option.isOn(), Level.VERIFY_FULL);
            case "trustservercertificate" -> check(!option.isOn(), Level.VERIFY_FULL);
            case "disablesslhostnameverification" -> {
                if (option.isOn()) {
                    state(Level.VERIFY_CA);
                }
            }
            case "sslca", "sslrootcert", "serversslcert", "tlsca" -> trust(option);
            case "sslsni", "sslcompression" -> {
                // They demand no protection.
            }
            default -> {
                if (ABOUT_TLS.matcher(option.key()).find()) {
                    throw option.refusal("asks something of TLS that the driver would ignore. Remove it: `sslmode`"
                            + " (require, verify-ca or verify-full) and `sslrootcert` say how the server is checked.");
                }
                return false;
            }
        }
        return true;
    }

    private void toggle(Option option) {
        switch (option.word()) {
            case "", "true", "1", "yes", "on" -> switchedOn = true;
            default -> state(mode(option));
        }
    }

    private void state(Level level) {
        levels.add(level);
        checksStated |= level.compareTo(Level.REQUIRE) >= 0;
    }

    private void demandIf(boolean demanded, Level level) {
        if (demanded) {
            levels.add(level);
        }
    }

    private void check(boolean demanded, Level level) {
        demandIf(demanded, level);
        checksStated |= !demanded;
    }

    /** As in libpq and MySQL's client, a server is checked against an authority that is named. */
    private void trust(Option option) {
        if (!option.value().isEmpty()) {
            authority = Optional.of(option.value());
            levels.add(option.value().equals(SYSTEM) ? Level.VERIFY_FULL : Level.VERIFY_CA);
        }
    }

    private static Level mode(Option option) {
        return switch (option.word()) {
            case "disable", "disabled", "false", "0", "no", "off", "none" -> Level.OFF;
            case "allow" -> Level.ALLOW;
            case "prefer", "preferred" -> Level.PREFER;
            case "require",
                    "required",
                    "trust",
                    "noverify",
                    "skipverify",
                    "acceptinvalidcerts",
                    "{\"rejectunauthorized\":false}" -> Level.REQUIRE;
            case "verifyca" -> Level.VERIFY_CA;
            case "verifyfull", "verifyidentity", "strict", "true", "1", "{\"rejectunauthorized\":true}" ->
                Level.VERIFY_FULL;
            default ->
                throw option.refusal(
                        "has an unknown value. Write `sslmode` with disable, prefer, require, verify-ca or verify-full.");
        };
    }
}
