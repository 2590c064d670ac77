package dev.loadstar.tools.init;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.tools.init.types.JsonLeaves;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Finds the columns that look like passwords, tokens or card numbers, and has their sources exclude them. */
final class Secrets {
    private static final int VALUES_SEEN = 1_000;

    private static final Pattern PASSWORD = Pattern.compile("(?!(?:is|has|needs|requires?)_).*"
            + "(?:pass_?(?:words?|wort|phrases?|codes?)|passwd|pswd|psswd|secret|credentials"
            + "|(?:security|secret|recovery)_?answers?|(?<![a-z])(?:pwd?|cv[vc]2?|pass(?=_hash)))"
            + "(?:_?(?:hash|hashed|digest|salt|encrypted|plain|history|md5|sha\\d*|\\d))?");

    /** Names that an exam's result, a ticket or a degree may have too. */
    private static final Pattern DOUBTFUL =
            Pattern.compile("(?!(?:is|has|boarding|mountain)_)(?:.*_|user)?(?:pass|credential)_?\\d?");

    private static final Pattern RESULT =
            Pattern.compile("(?i).{0,3}|\\d{1,3}\\.\\d+|true|false|pass(?:ed)?|fail(?:ed)?");
    private static final int MOST_LABELS = 12;

    /** India's postal code is a PIN code of six digits, so that name needs four. */
    private static final Pattern PIN = Pattern.compile("(?:.*_)?pin(?:_?(?:code|number|no))?");

    private static final Pattern TOKEN = Pattern.compile("(?!(?:is|has)_).*"
            + "(?:.token|(?:api|access|private|secret|auth|encryption|signing)_?keys?)(?:_?(?:hash|digest))?");
    private static final Pattern CARD =
            Pattern.compile(".*(?:card|(?<![a-z])cc)_?(?:number|num|no|nr)|.*credit_?card|pan|card");

    /** Crypt's and Django's hashes, JWTs, private keys, and well-known API keys. */
    private static final Pattern CREDENTIAL = Pattern.compile(
            "^\\$(?:2[abxy]?|[156y]|argon2\\w*|scrypt|pbkdf2[\\w-]*)\\$\\S{20}|^(?:pbkdf2|scrypt|argon2|bcrypt)\\w*[$:]\\S{20}"
                    + "|^(?:Bearer )?eyJ[\\w-]{8,}\\.[\\w-]{8,}\\.|PRIVATE KEY-----"
                    + "|^(?:[sr]k_(?:live|test)_|gh[pousr]_|xox[abp]-)[\\w-]{16}|^AKIA[A-Z0-9]{16}$");

    /** For JSON that is cut short or lies within other text. */
    private static final Pattern SECRET_MEMBER =
            Pattern.compile("(?i)(?:password|secret|token|api_?key|card_?number)\" ?: ?\"");

    private static final Pattern HASH = Pattern.compile("\\p{XDigit}{32}|\\p{XDigit}{40}|(?:\\p{XDigit}{64}){1,2}");
    private static final Pattern PUBLIC_HASH = Pattern.compile("id$|commit|checksum|etag|revision");
    private static final Pattern ISSUED =
            Pattern.compile("(?:4\\d|5[1-5]|2[2-7]|6[0245]|35)\\d{14}|3[47]\\d{13}|3[068]\\d{12}");

    private static final Pattern QUOTED_ROW = Pattern.compile("(?m)^( +(?:[^:\\n]*, )?row \\d+[^:\\n]*): .*$");

    private final List<StagedTable> tables;
    private final DataProbe probe;
    private final Notes notes;

    private Secrets(List<StagedTable> tables, DataProbe probe, Notes notes) {
        this.tables = tables;
        this.probe = probe;
        this.notes = notes;
    }

    /** Returns the tables without those columns, so that no later step types them or quotes their values. */
    static List<StagedTable> exclude(List<StagedTable> tables, DataProbe probe, Notes notes) {
        return Lists.map(tables, new Secrets(tables, probe, notes)::without);
    }

    /** A failure to read a source, without the rows that it quotes: nothing has looked at their columns yet. */
    static LoadstarException unquoted(LoadstarException failure) {
        return failure.fault() == Fault.DATA
                ? Fault.DATA.failure(QUOTED_ROW.matcher(failure.getMessage()).replaceAll("$1."))
                : failure;
    }

    private StagedTable without(StagedTable table) {
        List<StagedColumn> secret = new ArrayList<>();
        for (StagedColumn column : table.columns()) {
            resemblance(table, column).ifPresent(what -> {
                secret.add(column);
                table.source().excluded.add(Names.loose(column.reference()));
                notes.warn(
                        table.source().notes,
                        table.label(column) + " looks like " + what
                                + ", so `exclude` keeps it out of the warehouse. If it is harmless, take it off that list.");
            });
        }
        if (secret.isEmpty()) {
            return table;
        }
        table.source().options.put("exclude", YamlWriter.list(Lists.map(secret, StagedColumn::reference)));
        return new StagedTable(
                table.source(), table.rows(), Lists.filter(table.columns(), column -> !secret.contains(column)));
    }

    private Optional<String> resemblance(StagedTable table, StagedColumn column) {
        if (!column.isText() && !column.type().isNumber()) {
            return Optional.empty();
        }
        List<String> values = new ArrayList<>();
        probe.values(
                table,
                column,
                VALUES_SEEN,
                value -> values.add(Values.format(value).strip()));
        // In a table of cards, `number` is the card's.
        String owned = table.subject() + "_" + column.name();
        String name =
                CARD.matcher(owned).matches() && column.name().matches("number|num|no|nr") ? owned : column.name();
        boolean repeats = column.distinct() * 2 <= column.present();
        return resemblance(name, values, repeats, () -> isKey(table, column)).or(() -> inJson(column.name(), values));
    }

    private static Optional<String> inJson(String name, List<String> values) {
        List<String> kinds = JsonLeaves.of(name, values, VALUES_SEEN).entrySet().stream()
                .flatMap(leaf ->
                        resemblance(leaf.getKey(), leaf.getValue(), false, () -> isKeyByName(leaf.getKey())).stream())
                .distinct()
                .toList();
        if (!kinds.isEmpty()) {
            return Optional.of("JSON with " + String.join(" and ", kinds) + " in it");
        }
        return values.stream().anyMatch(SECRET_MEMBER.asPredicate())
                ? Optional.of("JSON with a secret in it")
                : Optional.empty();
    }

    /** Whether the values are results or a few labels, which no passwords are. */
    private static boolean areLabels(List<String> values, boolean repeats) {
        return values.stream().allMatch(RESULT.asMatchPredicate())
                || (repeats
                        && values.size() <= MOST_LABELS
                        && values.stream().allMatch(value -> value.matches("[\\p{L} ./_-]*|\\d+[ -]\\p{L}+")));
    }

    private static boolean arePins(String name, List<String> values) {
        // Read as a number, 0042 has lost its zeros.
        String digits = name.endsWith("code") ? "\\d{1,4}" : "\\d{1,8}";
        return PIN.matcher(name).matches()
                && values.stream().anyMatch(value -> value.matches("\\d{4,}"))
                && values.stream().filter(value -> value.matches(digits)).count() * 2 > values.size();
    }

    private static Optional<String> resemblance(
            String name, List<String> values, boolean repeats, BooleanSupplier isKey) {
        if (PASSWORD.matcher(name).matches()
                || (DOUBTFUL.matcher(name).matches() && !areLabels(values, repeats))
                || arePins(name, values)) {
            return Optional.of("a password or another secret");
        }
        // A bare `token` may as well be a word of a text or a coin, and a `session_key` a row's number.
        if (TOKEN.matcher(name).matches()
                || (name.matches("token|salt|(?:.*_)?session_?key")
                        && values.stream()
                                .anyMatch(value -> value.matches("(?=.*\\d)(?=.*[a-zA-Z])\\S{6,}|\\S{20,}")))) {
            return Optional.of("a token");
        }
        if (values.stream().anyMatch(value -> CREDENTIAL.matcher(value).find())) {
            return Optional.of("a password's hash or a token");
        }
        if (areCards(name, values)) {
            return Optional.of("a card number");
        }
        long hashes = values.stream()
                .filter(value -> HASH.matcher(value).matches() && !value.matches("\\d+"))
                .count();
        return hashes * 2 > values.size() && !isKey.getAsBoolean()
                ? Optional.of("a password's hash")
                : Optional.empty();
    }

    private static boolean areCards(String name, List<String> values) {
        List<String> digits = Lists.map(values, value -> value.replaceAll("[ -]|\\.0+$", ""));
        if (CARD.matcher(name).matches() && digits.stream().anyMatch(value -> value.matches("\\d{12,19}"))) {
            return true;
        }
        long numbers =
                digits.stream().filter(value -> value.matches("\\d{14,16}")).count();
        long cards = digits.stream()
                .filter(value -> ISSUED.matcher(value).matches() && passesLuhn(value))
                .count();
        // One number in ten passes by chance.
        return cards * 2 > numbers && (cards >= 3 || !NameHints.isIdentifier(name));
    }

    private static boolean passesLuhn(String digits) {
        int sum = 0;
        for (int i = 0; i < digits.length(); i++) {
            int digit = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
            sum += digit / 10 + digit % 10;
        }
        return sum % 10 == 0;
    }

    /** Whether hashes identify rows: by their name, as their table's key, or since another table's key has them. */
    private boolean isKey(StagedTable table, StagedColumn column) {
        return isKeyByName(column.name())
                || table.identifier().equals(Optional.of(column))
                || (column.distinct() > 1
                        && column.distinct() * 2 <= column.present()
                        && !column.name().contains("hash"))
                || tables.stream()
                        .filter(other -> !other.equals(table))
                        .anyMatch(other -> other.identifier()
                                .filter(key -> key.isText() && probe.overlapAsText(table, column, other, key))
                                .isPresent());
    }

    private static boolean isKeyByName(String name) {
        return NameHints.isIdentifier(name) || PUBLIC_HASH.matcher(name).find();
    }
}
