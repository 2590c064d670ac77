package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    @TempDir
    Path project;

    private Modelled xml(String text) throws IOException {
        Files.writeString(project.resolve("t.xml"), text);
        return new Modelled(project, "t.xml");
    }

    private static String names(Modelled file) {
        return String.join(
                " ", file.fields().stream().map(field -> field.name()).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            <r a='1'><b c='2'><d> x </d></b></r><r><b/></r> ; a b_c b_d ; 1|2|x NULL|NULL|NULL
            <r><t unit='kg'>5</t></r><r><t>6</t></r> ; t t_unit ; 5|kg 6|NULL
            <r unit='kg'>5</r> ; r unit ; 5|kg
            <r><t>a</t></r><r><t>b</t><u>1</u><t>c</t></r> ; t u ; a|NULL ["b","c"]|1
            <r><p>a<b>b</b>c<![CDATA[<&>]]><!-- no -->d</p></r> ; p p_b ; abc<&>d|b
            <r id='1'><id>2</id><x:id xmlns:x='urn:x'>3</x:id></r> ; attribute:id id x:id ; 1|2|3
            <r xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><a i:nil='true'/><b>1</b></r> ; a b ; NULL|1
            <o id='1'><r n='a'/><r n='b'/><day>x</day></o><o id='2'/><o id='3'><r n='c'/></o> ; n o_id o_day ; a|1|x b|1|x c|3|NULL
            <o id='1'><r o_id='9'/></o><others><k>1</k><k>2</k></others> ; o_id ; 9
            <v>7</v><o><r n='a'/></o><p><w>8</w><r n='b'/></p> ; n all_v p_w ; a|7|NULL b|7|8
            """)
    void flattensTheRows(String body, String names, String rows) throws IOException {
        Modelled file = xml("<all>" + body + "</all>").unnest("r");
        assertThat(names(file)).isEqualTo(names);
        assertThat(file.rows()).containsExactly(rows.split(" ", -1));
    }

    @Test
    void readsADeclaredElementThatHasAttributes() throws IOException {
        assertThat(xml("<table><r><t unit='kg'>5</t></r><r><t unit='g'/></r></table>")
                        .declaring("t")
                        .rows("t integer"))
                .containsExactly("5", "NULL");
    }

    @Test
    void asksWhichElementIsARow() throws IOException {
        Modelled file = xml("<db><sold><item n='1'/><item n='2'/></sold><back><item n='3'/><item n='4'/></back></db>");
        assertThat(file.failure(Fault.MODEL)).contains("`unnest: sold/item`", "back/item");
        assertThat(file.unnest("back/item").rows()).containsExactly("3", "4");
        assertThat(file.unnest("Item").rows()).hasSize(4);
        assertThat(file.unnest("nothing").failure(Fault.MODEL)).contains("no element 'nothing'", "sold/item");
        assertThat(xml("<db/>").unnest("item").declaring("n").rows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1", "UTF-16", "UTF-16LE"})
    void takesTheEncodingFromTheDeclaration(String encoding) throws IOException {
        Modelled file = xml("").unnest("r");
        Files.writeString(
                project.resolve("t.xml"),
                "<?xml version='1.0' encoding='" + encoding + "'?><a><r>é</r></a>",
                Charset.forName(encoding));
        assertThat(file.rows()).containsExactly("é");
    }

    @Test
    void namesWhatIsMalformed() throws IOException {
        assertThat(xml("<a>\n<r>1</r>\n<r>").failure(Fault.DATA)).contains("t.xml has malformed XML at line 3");
        assertThat(xml("<a><r>1</r></a><a><r>2</r></a>").failure(Fault.DATA)).contains("malformed XML");
        Modelled file = xml("");
        assertThat(file.failure(Fault.DATA)).contains("malformed XML");
        Files.writeString(project.resolve("t.xml"), "<a><r>é</r></a>", Charset.forName("ISO-8859-1"));
        assertThat(file.failure(Fault.DATA)).contains("not UTF-8", "`encoding`");
    }

    @Test
    void readsNothingThatAFilePointsTo() throws IOException {
        String other = Files.writeString(project.resolve("other.dtd"), "<!ENTITY e 'outside'>")
                .toUri()
                .toString();
        String rows = "<a><r>&e;</r><r>2</r></a>";
        assertThat(xml("<!DOCTYPE a [<!ENTITY e 'inside'>]>" + rows).rows()).containsExactly("inside", "2");
        assertThat(xml("<!DOCTYPE a SYSTEM '" + other + "'><a><r>1</r><r>2</r></a>")
                        .rows())
                .hasSize(2);
        assertThat(xml("<!DOCTYPE a SYSTEM '" + other + "'><a><r n='&e;'/><r/></a>")
                        .failure(Fault.DATA))
                .contains("malformed XML", "\"e\"");
        for (String type : new String[] {"[<!ENTITY e SYSTEM '%s'>]", "[<!ENTITY %% p SYSTEM '%s'> %%p;]"}) {
            assertThat(xml("<!DOCTYPE a " + type.formatted(other) + ">" + rows).failure(Fault.DATA))
                    .contains("external entity");
        }
    }

    @Test
    void refusesWhatIsPastALimit() throws IOException {
        StringBuilder entities = new StringBuilder("<!ENTITY e0 'ha'>");
        for (int i = 1; i < 10; i++) {
            entities.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
        }
        assertThat(xml("<!DOCTYPE a [" + entities + "]><a><r>&e9;</r></a>").failure(Fault.DATA))
                .contains("its entities expand");
        assertThat(xml("<a>".repeat(101)).failure(Fault.DATA)).contains("nested more than 90 deep");
        assertThat(xml("<a><r>" + "x".repeat(17 << 20) + "</r></a>").unnest("r").failure(Fault.DATA))
                .contains("line 1 has more than");
    }
}
