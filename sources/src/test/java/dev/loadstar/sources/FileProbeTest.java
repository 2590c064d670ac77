package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ListedTable.DetectedOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each file is read with the options that the probe finds for it. A tilde ends a line. */
class FileProbeTest {
    @TempDir
    Path project;

    private DetectedOptions probe(String lines) throws IOException {
        Path path = Files.writeString(project.resolve("t.csv"), lines.replace('~', '\n'));
        return FileProbe.of(new DataFile("t.csv", path, FileFormat.CSV), Optional.empty(), Optional.empty());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', quoteCharacter = '`', textBlock = """
            at;power;temp~;[kW];[K]~10:00;1.5;280 > {header_rows=2} > at+power [kW]+temp [K] > 10:00|1.5|280
            Plant 7~at,power~,kW~10:00,1~at,power~,kW~11:00,2 > {header_rows=2} > at+power kW > 10:00|1 11:00|2
            ,North,,South,~shop,a,b,a,b~x,1,2,3,4 > {header_rows=2} > shop+North a+North b+South a+South b > x|1|2|3|4
            shop,North,,South~,a,b,a~x,1,2,3 > {header_rows=2} > shop+North a+North b+South a > x|1|2|3
            id,name~--,----~1,Ann > {header_rows=2} > id+name > 1|Ann
            a,b,c~x,1,~y,2~z,3 > {short_rows=pad} > a+b+c > x|1|NULL y|2|NULL z|3|NULL
            a,b,c~x,1~y,2 > {short_rows=pad} > a+b+c > x|1|NULL y|2|NULL
            id,note~1,"a\\"b\\",c"~2,"d\\\\" > {escape=\\} > id+note > 1|a"b",c 2|d\\
            id,note~1,a\\,b~2,C:\\data~3,x > {escape=\\} > id+note > 1|a,b 2|C:\\data 3|x
            id,note~1,5"x~2,"a"b > {quote=none} > id+note > 1|5"x 2|"a"b
            id,n~1,2~# it's "odd~3,4 > {comment=#} > id+n > 1|2 3|4
            `# made by a,b~id,n~1,2~3,4` > {comment=#} > id+n > 1|2 3|4
            `#,n~1,2~3,4` > {} > #+n > 1|2 3|4
            id,n~#1,2~#2,4 > {} > id+n > #1|2 #2|4
            ID  ITEM      QTY~1   Green_tea   3~2   Cake       14 > {widths=[4, 10, 3]} > ID+ITEM+QTY > 1|Green_tea|3 2|Cake|14
            Stock of the shop~~ID Unit price~-- ----------~1        2.50~22      14.00 > skip 1 {header_rows=2, widths=[3, 10]} > ID+Unit price > 1|2.50 22|14.00
            no,state,n~a,paid,1~a,,2~b,open,3 > {fill_down=[state]} > no+state+n > a|paid|1 a|paid|2 b|open|3
            no,total,n~a,3,1~a,,2~b,4,4 > {} > no+total+n > a|3|1 a|NULL|2 b|4|4
            land,town~Peru,a~,b~Chad,c~,d > {fill_down=[land]} > land+town > Peru|a Peru|b Chad|c Chad|d
            land,town~Peru,a~,b~Chad,c~Mali,d > {} > land+town > Peru|a NULL|b Chad|c Mali|d
            Report,Sales~From,2024-01-01~day,amount~2024-01-02,5~2024-01-03,6 > skip 2 {} > day+amount > 2024-01-02|5 2024-01-03|6
            Account,12,of,Ann~Period,1,to,3~id,name,n~1,a,5~2,b,6 > skip 2 {} > id+name+n > 1|a|5 2|b|6
            Sales,by shop~All regions,net~id,name,n~1,a,5~2,b,6 > skip 2 {} > id+name+n > 1|a|5 2|b|6
            My report,by Ann~Customers,active~name,city,land~Ann,Rome,It > skip 2 {} > name+city+land > Ann|Rome|It
            Report:,Sales~Year:,2024~name,n~Ann,5~Bob,6 > {} > name+n > Ann|5 Bob|6
            id,name~1,Ann~# 2,Bob~3,Cy > {comment=#} > id+name > 1|Ann 3|Cy
            Sales report~Made 2024-01-05~id,name~1,a~2,b > {} > id+name > 1|a 2|b
            """)
    void findsTheOptions(String lines, String options, String names, String rows) throws IOException {
        DetectedOptions found = probe(lines);
        assertThat(found.options().skip().map(skip -> "skip " + skip + " ").orElse("")
                        + found.options().layout().given())
                .isEqualTo(options);
        Modelled file = new Modelled(project, "t.csv").framed(found.options().layout());
        found.options().skip().ifPresent(file::skip);
        assertThat(file.fields()).extracting(Field::name).containsExactly(names.split("\\+"));
        assertThat(file.rows()).containsExactly(rows.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
            at,power~,[kW]~10:00,1 > `header_rows: 2`
            a,b,c~x,1,2~y,2 > `short_rows: pad`
            id,note~1,"a\\"b" > `escape: '\\'`
            id,note~1,a\\,b~2,c > `escape: '\\'`
            a^b~1^2 > `delimiter: "^"`
            id,n~1,2~# end > `comment: '#'`
            ID  QTY~1     3~2    14 > `widths: [4, 3]`
            """)
    void aRefusalNamesTheOption(String lines, String option) throws IOException {
        probe(lines);
        assertThat(new Modelled(project, "t.csv").failure(Fault.DATA))
                .contains(option)
                .doesNotContain("Mend");
    }

    @Test
    void aFileThatMayBeCutOffIsNotPadded() throws IOException {
        assertThat(probe("a,b,c~x,1,~y,2,3~z,3").options().layout().given()).isEmpty();
    }

    @Test
    void aCommentMayEndInTheEscape() throws IOException {
        LayoutOptions plain = probe("id,n~1,2~# from C:\\data\\~3,4").options().layout();
        assertThat(new Modelled(project, "t.csv")
                        .framed(plain.with(plain.lines().withComment('#').withEscape('\\')))
                        .rows())
                .containsExactly("1|2", "3|4");
    }

    @Test
    void aWordAboveNumbersIsARowUnlessItsColumnIsTyped() throws IOException {
        assertThat(probe("at,power~time,Watt~noon,1").warnings())
                .singleElement()
                .asString()
                .contains("`header_rows: 2`");
        assertThat(new Modelled(project, "t.csv").failure(Fault.DATA, "power integer"))
                .contains("`header_rows: 2`");
    }

    @Test
    void headerRowsTakeNoRowOfData() throws IOException {
        probe("at,power~,~noon,1~night,2");
        assertThat(new Modelled(project, "t.csv")
                        .framed(LayoutOptions.NONE.withHeaderRows(2))
                        .failure(Fault.DATA))
                .contains("line 3", "fewer `header_rows`");
    }

    @Test
    void onlySuggestsUnpivot() throws IOException {
        DetectedOptions found = probe("Shop,Jan,Feb,Mar~a,1,2,3");
        assertThat(found.options().layout()).isEqualTo(LayoutOptions.NONE);
        assertThat(found.warnings())
                .singleElement()
                .asString()
                .contains("`unpivot: {keep: [shop], into: [period, value]}`");
    }
}
