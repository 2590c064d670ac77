package dev.loadstar.shadow;

import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a view's definition has besides its name and its query.
 *
 * @param beforeView the words between CREATE and VIEW
 * @param afterName those between the name and AS
 * @param afterQuery those at the end
 * @param then statements that complete it, such as comments on its columns
 */
public record ViewForm(String beforeView, String afterName, String afterQuery, List<String> then) {
    static final ViewForm PLAIN = new ViewForm("", "", "", List.of());

    /** The statement up to the query. */
    String head(String name) {
        return Stream.of("create or replace", beforeView, "view", Sql.quote(name), afterName, "as\n")
                .filter(words -> !words.isEmpty())
                .collect(Collectors.joining(" "));
    }

    /** Each can be repeated. */
    List<String> statements(String name, String query) {
        return Stream.concat(Stream.of((head(name) + query + "\n" + afterQuery).strip()), then.stream())
                .toList();
    }
}
