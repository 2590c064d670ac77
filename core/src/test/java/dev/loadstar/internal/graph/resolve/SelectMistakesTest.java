package dev.loadstar.internal.graph.resolve;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables, {@code ~} ends a line, and {@code @} stands before the character that the mistake must point at. */
class SelectMistakesTest {
    private static final String MODEL = """
            name: shop
            vars: {long: 1 + 2 + 3 + 4 + 5, one: 1}
            sources:
              s: {path: s.csv, columns: {id: integer}}
            facts:
              f: {grain: a row, from: s, columns: [id, city]}
            """;

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '^', textBlock = """
            select: select @cty from s                                        ; Did you mean 'city'?
            select: select id,~  @cty~  from s                                ; Did you mean 'city'?
            select: |~  select id,~~      @cty~  from s                       ; Did you mean 'city'?
            select: |- # select cty~  select @cty from s                      ; Did you mean 'city'?
            select: &q |~  -- cty~  select /* cty */ @cty from s              ; Did you mean 'city'?
            select: >~  select id,~  city, @cty~  from s                      ; Did you mean 'city'?
            select:~  select @cty from s                                      ; Did you mean 'city'?
            select: 'select ''a''''b'' as x, @cty from s'                     ; Did you mean 'city'?
            select: "select \\"city\\",\\n\\t@cty from s"                     ; Did you mean 'city'?
            select: "select id,\\n@nme from s"                                ; no column 'nme'
            select: "select 'caf\\u00e9' as x,~  @cty from s"                 ; Did you mean 'city'?
            select: select ${long} as x, ${one} as y, @cty from s             ; Did you mean 'city'?
            select: |~  select id,~    @${nope} as x from s                   ; unknown variable 'nope'
            select: >~  select id @-- the key~  from s                        ; Begin the query with `select: |`
            select: select id, @from s                                        ; Remove the comma
            select: with a as (select 1), @select 2                           ; Remove the comma after the last one
            select: with a as (select 1) @b as (select 2) select 3            ; Put a comma between
            select: select id from @{{ ref('s') }}                            ; There are no templates
            select: select @current_date as day                               ; nothing reads the clock
            select: select city from s @group by all                          ; List the values to group by
            select: select * @exclude (id) from s                             ; List the columns
            select: select s.* @except (id) from s                            ; List the columns
            select: select 1 as n union all @by name select 2 as n            ; in the same order
            select: select @position('a' in city) from s                      ; Write strpos
            select: @s.sql                                                    ; write `file`
            select: select id from @t2                                        ; There is no table 't2'
            select: select id from @s.versions                                ; Only a source with a watermark
            select: select @city, count(*) as n from s                        ; Add it to 'group by'
            select: select @id from s a join s b on a.id = b.id               ; Write a.id or b.id
            select: select id, city as x, @id from s                          ; two columns named 'id'
            select: select id from s where @sum(id) > 1                       ; Test it in 'having'
            select: select id from s where @rank() over (order by id) = 1     ; Test it in 'qualify'
            select: select id from s union select @id, city from s            ; as many columns as the first
            select: select distinct @on (city) id from s                      ; Write qualify row_number()
            select: select * from s a @natural join s b                       ; 'using (...)'
            select: with @recursive r as (select 1) select * from r           ; the engine's own `sql`
            select: select sum(id) over (order by city @range 1 preceding) from s ; To count rows, write 'rows'
            file: @none.sql                                                   ; there is no file 'none.sql'
            """)
    void inTheModel(String entry, String message, @TempDir Path project) throws IOException {
        for (String section : List.of("transforms", "queries")) {
            String model =
                    MODEL + section + ":\n  t:\n" + entry.replace('~', '\n').indent(4);
            expect(project, "loadstar.yaml", model, message);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            select id,~       @cty~from s;                    | Did you mean 'city'?
            /* cty~   cty */~~select ${long} as x, @cty from s | Did you mean 'city'?
            select id,~  @${nope} as x from s                 | unknown variable 'nope'
            select id~from s~where id > 1 @fetch first 1 row  | Write 'limit n'
            select @_row from s                               | Rename '_row' with 'as'
            select id~from @fact_f                            | make this a saved query

            """)
    void inAFile(String query, String message, @TempDir Path project) throws IOException {
        Files.writeString(project.resolve("loadstar.yaml"), MODEL + "transforms:\n  t: {file: t.sql}\n");
        for (String lineEnd : List.of("\n", "\r\n")) {
            expect(project, "t.sql", query.replace("~", lineEnd), message);
        }
    }

    private static void expect(Path project, String file, String marked, String message) throws IOException {
        Files.writeString(project.resolve(file), marked.replace("@", ""));
        List<String> upTo = marked.substring(0, marked.indexOf('@') + 1).lines().toList();
        String place =
                file + ":" + upTo.size() + ":" + upTo.get(upTo.size() - 1).length() + ": ";
        assertThatThrownBy(() -> resolve(project))
                .as(marked)
                .isInstanceOf(LoadstarException.class)
                .hasMessageStartingWith("The model has 1 mistake.\n\n" + place)
                .hasMessageContaining(message);
    }

    private static void resolve(Path project) {
        Model model = new ModelReader(Map.of(), Map.of(), List.of()).read(project);
        List<Field> fields = List.of(Field.of("id", Type.TEXT), Field.of("city", Type.TEXT));
        Resolver resolver = new Resolver(
                model, Map.of("s", Map.of("s.csv", fields), "t", Map.of()), source -> List.of(), model.sourceNames());
        new QueryResolver(model, () -> "default").checkSelects(resolver.resolved());
        model.mistakes().failIfAny();
    }
}
