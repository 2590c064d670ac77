package dev.loadstar.internal.model;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.model.Place;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A {@code select}, from the model or from a file of its own.
 *
 * @param written as it stands there, for pages
 * @param text with its variables filled in and its comments blanked out
 * @param file the name of the file that holds it
 * @param places the place in that file of each offset in the text
 */
public record SelectText(String written, String text, String file, IntFunction<Place> places) {
    /** Thrown for a table whose own mistake is reported elsewhere, so that the queries that read it add none. */
    public static final class UnknownInput extends RuntimeException {}

    /** Does work on the text. Empty after a mistake, which is recorded at its place. */
    public <T> Optional<T> read(Mistakes mistakes, Function<String, T> work) {
        try {
            return Optional.of(work.apply(text));
        } catch (ExpressionMistake e) {
            mistakes.add(file, places.apply(e.offset()), String.valueOf(e.getMessage()));
            return Optional.empty();
        } catch (UnknownInput e) {
            return Optional.empty();
        }
    }

    /** Where it starts, for a message. */
    public String where() {
        Place start = places.apply(text.length() - text.stripLeading().length());
        return file + ":" + start.line() + ":" + start.column();
    }

    /** The same for any layout of the same words. */
    public String meaning() {
        return words(text);
    }

    /** The same for any layout, and for any values of its variables. */
    public String wording() {
        return words(written);
    }

    private static String words(String query) {
        return String.join(" ", Lists.map(new SqlLexer().read(query).tokens(), SqlText.Token::text));
    }

    /** Tests whether it may use a column of some name. */
    public Predicate<String> mentions() {
        SqlText words = new SqlLexer().read(text);
        Set<String> names = words.names().stream().map(Names::loose).collect(Collectors.toSet());
        boolean all = Stream.of("select *", "distinct *", "all *", ", *", ". *").anyMatch(words::contains);
        return name -> all || names.contains(Names.loose(name));
    }
}
