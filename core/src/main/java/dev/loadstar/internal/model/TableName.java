package dev.loadstar.internal.model;

import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table's name as the model writes it: the table, after its schema and its catalog if they are given. */
public record TableName(List<Part> parts) {
    private static final String PART = "\"(?:[^\"\\x00]|\"\")++\"|[\\p{L}\\p{M}\\p{N}_$-]++";
    private static final Pattern ONE = Pattern.compile(PART);
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART + ")(?:\\.(?:" + PART + ")){0,2}");

    /** A part that is not quoted has the letter case that the engine gives to such names. */
    public record Part(String text, boolean quoted) {}

    public static Optional<TableName> parse(String written) {
        if (!WHOLE.matcher(written).matches()) {
            return Optional.empty();
        }
        return Optional.of(new TableName(
                ONE.matcher(written).results().map(found -> part(found.group())).toList()));
    }

    private static Part part(String text) {
        return text.startsWith("\"")
                ? new Part(text.substring(1, text.length() - 1).replace("\"\"", "\""), true)
                : new Part(text, false);
    }

    @Override
    public String toString() {
        return parts.stream()
                .map(part -> part.quoted() ? Sql.quote(part.text()) : part.text())
                .collect(Collectors.joining("."));
    }
}
