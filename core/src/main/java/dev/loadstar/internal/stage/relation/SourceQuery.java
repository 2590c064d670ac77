package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.resolve.TableRows;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.query.parse.QueryParser;
import dev.loadstar.internal.sql.Determinism;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The query of a transform, or that of a {@code sql} source for one backend.
 *
 * @param inputs the sources whose staged tables it reads, each with the place that a mistake about it has
 * @param isVolatile whether its rows may change while the staged tables do not, by the clock, by chance or by another table
 */
public record SourceQuery(String text, Map<String, Word> inputs, boolean isVolatile) {
    private static final String STAGED = TableNames.staging("");

    /** Empty for a source that has no query, or after a mistake. */
    static Optional<SourceQuery> of(
            SourceModel source, Model model, Supplier<String> backend, Predicate<String> isColumn) {
        return source.select()
                .flatMap(select -> select.read(model.mistakes(), QueryParser::tablesIn)
                        .map(tables -> {
                            List<String> inputs = tables.stream()
                                    .flatMap(table -> TableRows.source(table, model.sourceNames()).stream())
                                    .toList();
                            return new SourceQuery(select.meaning(), Maps.of(inputs, input -> source.name()), false);
                        }))
                .or(() -> source.query()
                        .flatMap(query -> query.of().apply(backend.get()))
                        .flatMap(written -> read(source.name().text(), written, model, isColumn)));
    }

    private static Optional<SourceQuery> read(String source, Word written, Model model, Predicate<String> isColumn) {
        String text;
        try {
            text = SingleQuery.of(written.text(), "`sql`");
        } catch (LoadstarException e) {
            model.mistakes().add(written, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        List<String> tables = Lists.map(
                model.sources(), other -> TableNames.staging(other.name().text()));
        List<SqlText.Token> tokens = SqlLexer.PORTABLE.read(written.text()).tokens();
        Set<String> defined = definedNames(tokens);
        Map<String, Word> inputs = new LinkedHashMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            String name = nameAt(tokens, i);
            Word word = new Word(name, written.placeOf(tokens.get(i).start()), false);
            boolean afterFrom = Set.of("from", "join").contains(nameAt(tokens, i - 1));
            boolean somethingElse = defined.contains(name) || (isColumn.test(name) && !afterFrom);
            if (tables.contains(name)) {
                if (!somethingElse || !name.equals(TableNames.staging(source))) {
                    inputs.putIfAbsent(name.substring(STAGED.length()), word);
                }
            } else if (!somethingElse && name.startsWith(STAGED)) {
                model.mistakes().addUnknown("staged table", word, tables);
            } else if (!somethingElse
                    && afterFrom
                    && TableNames.kindSuggestedBy(name)
                            .filter(kind -> kind != Table.Kind.MART)
                            .isPresent()) {
                model.mistakes()
                        .add(
                                word,
                                "a source cannot read " + name
                                        + ", since the star is loaded after the sources. Read the stg_ tables.");
            }
        }
        Set<String> staged = inputs.keySet().stream().map(TableNames::staging).collect(Collectors.toSet());
        return Optional.of(new SourceQuery(text, inputs, !Determinism.readsOnly(text, staged)));
    }

    /** The names that the query gives, as in {@code x as (...)}, {@code with x(a) as (...)} and {@code ... as x}. */
    private static Set<String> definedNames(List<SqlText.Token> tokens) {
        Set<String> defined = new HashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            boolean opensQuery = nameAt(tokens, i + 1).equals("(")
                    || (nameAt(tokens, i + 1).equals("as")
                            && Set.of("(", "materialized", "not").contains(nameAt(tokens, i + 2)));
            if (opensQuery || nameAt(tokens, i - 1).equals("as")) {
                defined.add(nameAt(tokens, i));
            }
        }
        return defined;
    }

    private static String nameAt(List<SqlText.Token> tokens, int index) {
        return index < 0 || index >= tokens.size()
                ? ""
                : tokens.get(index).text().replaceAll("[\"`]", "").toLowerCase(Locale.ROOT);
    }
}
