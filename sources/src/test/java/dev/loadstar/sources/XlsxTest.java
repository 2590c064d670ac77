package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.spi.source.layout.RowOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The workbooks are written as XML, since no one library writes all the forms that occur. */
class XlsxTest {
    private static final String HEADER = row(1, text("a"));

    @TempDir
    Path project;

    private String format = "General";
    private boolean from1904;
    private String calculation = "";
    private String relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private static String number(String number) {
        return "<c s='1'><v>" + number + "</v></c>";
    }

    private static String row(int number, String... cells) {
        StringBuilder row = new StringBuilder("<row r='" + number + "'>");
        for (int i = 0; i < cells.length; i++) {
            row.append(cells[i].replaceFirst("<c", "<c r='" + (char) ('A' + i) + number + "'"));
        }
        return row + "</row>";
    }

    private Modelled workbook(String... sheets) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        String listed = "";
        String related = "";
        for (int i = 1; i <= sheets.length; i++) {
            listed += "<sheet name='Sheet " + i + "' sheetId='" + i + "' r:id='r" + i + "'/>";
            related += "<Relationship Id='r" + i + "' Target='s" + i + ".xml'/>";
            parts.put("xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>");
        }
        String kind = "' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.";
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/styles.xml" + kind
                        + "styles+xml'/><Override PartName='/xl/sharedStrings.xml" + kind
                        + "sharedStrings+xml'/></Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns:r='" + relationships + "'><workbookPr date1904='" + from1904 + "'/><sheets>" + listed
                        + "</sheets>" + calculation + "</workbook>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + related + "</Relationships>");
        parts.put(
                "xl/styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='" + format
                        + "'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='164'/><xf numFmtId='14'/></cellXfs></styleSheet>");
        parts.put(
                "xl/sharedStrings.xml",
                "<sst><si><r><t> Cafe\u0301</t></r><r><t>_x000D_bar </t></r><rPh sb='0' eb='1'><t>カ</t></rPh></si></sst>");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(project.resolve("t.xlsx")))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
        return new Modelled(project, "t.xlsx");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            General | 12 | false | integer | 12
            General | 0.30000000000000004 | false | decimal(15,4) | 0.3000
            General | 1.2345678901234501E-3 | false | double | 0.00123456789012345
            [Red]0.00 "days" | 1.234 | false | decimal(15,4) | 1.2340
            0.00E+00 | 1.5E3 | false | integer | 1500
            00000 | 501 | false | text | 00501
            00000\\-0000 | 5011234 | false | text | 00501-1234
            dd/mm/yyyy | 45322 | false | date | 2024-01-31
            [$-409]mmm\\ yy;@ | 43860 | true | date | 2024-01-31
            dd/mm/yyyy | 59 | false | date | 1900-02-28
            dd/mm/yyyy | 60 | false | text | 1900-02-29
            dd/mm/yyyy | 45322.5 | false | timestamp | 2024-01-31 12:00:00
            yyyy-mm-dd hh:mm | 45322.999999999 | false | timestamp | 2024-02-01 00:00:00
            h:mm AM/PM | 0.29513888888888890 | false | time | 07:05:00
            [h]:mm | 1.5 | false | text | 36:00:00
            """)
    void readsANumberByItsFormat(String code, String written, boolean mac, String type, String value)
            throws IOException {
        format = code;
        from1904 = mac;
        Modelled file = workbook(HEADER + row(2, number(written)));
        assertThat(file.layout()).containsExactly("a " + type);
        assertThat(file.rows()).containsExactly(value);
    }

    @Test
    void readsRealDatesAmongWrittenOnes() throws IOException {
        assertThat(workbook(HEADER + row(2, "<c s='2'><v>45322</v></c>") + row(3, text("02/01/2024")))
                        .rows("a date dd/MM/yyyy"))
                .containsExactly("2024-01-31", "2024-01-02");
    }

    @Test
    void readsLocalFormsInTextCellsOnly() throws IOException {
        Modelled numbers =
                workbook(HEADER + row(2, number("1.234")) + row(3, text("1.234,5")) + row(4, text("\u00a02.000")));
        assertThat(numbers.rows("a decimal(8,3)")).containsExactly("1.234", "1234.500", "2000.000");
        assertThat(numbers.decimalComma().rows("a decimal(8,3)")).containsExactly("1.234", "1234.500", "2000.000");
        Modelled dates = workbook(HEADER + row(2, "<c s='2'><v>45293</v></c>") + row(3, text("25.01.2024")));
        assertThat(dates.rows("a date")).containsExactly("2024-01-02", "2024-01-25");
    }

    @Test
    void anErrorIsNullOnlyIfTheModelSaysSo() throws IOException {
        Modelled file = workbook(HEADER + row(2, number("1")) + row(3, "<c t='e'><v>#N/A</v></c>"));
        assertThat(file.rows()).containsExactly("1", "#N/A");
        assertThat(file.nulls("#N/A").layout()).containsExactly("a integer");
        assertThat(file.rows()).containsExactly("1", "NULL");
    }

    @Test
    void readsSavedResultsAndNamesMissingOnes() throws IOException {
        Modelled file = workbook(HEADER
                + row(2, "<c><f>1+1</f><v>2</v></c>")
                + row(3, "<c t='e'><f>NA()</f><v>#N/A</v></c>")
                + row(4, "<c><f>A2*2</f></c>")
                + row(5, "<c t='str'><f>T(1)</f><v/></c>"));
        assertThat(file.failure(Fault.DATA, "a integer")).contains("2 of its 3 rows", "#N/A", "=A2*2");
        assertThat(workbook(HEADER + row(2, "<c><f>1+1</f><v/></c>")).failure(Fault.DATA, "a integer"))
                .contains("no saved value");
    }

    private static String formula(String saved) {
        return "<c><f>A1*2</f><v>" + saved + "</v></c>";
    }

    @Test
    void takesNoPlaceholderForAResult() throws IOException {
        String header = row(1, text("a"), text("b"));
        String sheet = header + row(2, formula("0"), formula("0")) + row(3, formula("4"), formula("0"));
        assertThat(workbook(sheet).rows()).containsExactly("0|0", "4|0");
        assertThat(workbook(HEADER + row(2, formula("0.0"))).failure(Fault.DATA))
                .contains("never calculated");
        calculation = "<calcPr fullCalcOnLoad='1'/>";
        assertThat(workbook(sheet).rows("a integer")).containsExactly("0", "4");
        assertThat(workbook(sheet).failure(Fault.DATA, "b text"))
                .contains("2 of its 2 rows", "'b'", "never calculated");
    }

    @Test
    void leavesOutFurigana() throws IOException {
        String cell = "<c t='inlineStr'><is><t>東京 &amp; 大阪</t><rPh sb='0' eb='2'><t>トウキョウ</t></rPh></is></c>";
        assertThat(workbook(HEADER + row(2, cell) + row(3, number("2"))).rows()).containsExactly("東京 & 大阪", "2");
    }

    @Test
    void tellsRowsFromOtherLines() throws IOException {
        String header = row(1, text("item"), text("qty"));
        String rows = row(2, text("Tea"), number("3"))
                + row(3, text("item"), text("qty"))
                + row(4, text("Cake"), number("4"));
        for (String sum : new String[] {number("7"), "<c><f>SUM(B2:B4)</f></c>"}) {
            Modelled file = workbook(header + rows + row(6, text("Total"), sum) + row(8, text("Printed by Ann")));
            assertThat(file.failure(Fault.DATA)).contains("`skip_footer: 2`");
            assertThat(file.framed(LayoutOptions.NONE.withFooter(2)).layout())
                    .containsExactly("item text", "qty integer");
            assertThat(file.rows()).containsExactly("Tea|3", "Cake|4");
        }
        Modelled headless = workbook(row(2, "", text("Tea"), number("3")) + row(3, "", text("Cake"), number("4")));
        assertThat(headless.failure(Fault.MODEL)).contains("`header: false`", "2 cells");
        assertThat(headless.framed(LayoutOptions.NONE.withoutHeader())
                        .declaring("item", "qty")
                        .rows())
                .containsExactly("Tea|3", "Cake|4");
        assertThat(headless.declaring("item").failure(Fault.DATA)).contains("2 columns where `columns` names 1");
    }

    @Test
    void findsTheHeaderBelowTitles() throws IOException {
        Modelled file = workbook(row(1, text("Sales"))
                + row(2, text("As of"), text("today"))
                + row(4, "<c s='1'/>", text("name"), text("sales"), text("paid"))
                + row(5, "", "<c t='s'><v>0</v></c>", "", "<c t='b'><v>1</v></c>")
                + row(6, text(" "))
                + row(9, "", "", number("3")));
        assertThat(file.layout()).containsExactly("name text", "sales integer", "paid boolean");
        assertThat(file.declaring("sales").rows()).containsExactly("Caf\u00e9\rbar|NULL|1", "NULL|3|NULL");
        assertThat(file.skip(1).framed(LayoutOptions.NONE.withHeaderRows(1)).layout())
                .startsWith("As of -", "today text");
    }

    @Test
    void joinsMergedHeadersAndReshapesTypedCells() throws IOException {
        Modelled file = workbook(row(1, text("Sales by shop"))
                + row(3, text("day"), text("shop"), text("North"), "", text("South"))
                + row(4, "", "", text("Q1"), text("Q2"), text("Q1"))
                + row(5, "<c s='2'><v>45322</v></c>", text(" a "), number("1"), number("2.5"), number("3"))
                + row(6, "", text("b"), number("4"), "", number("6")));
        LayoutOptions header = LayoutOptions.NONE.withHeaderRows(2);
        assertThat(file.framed(header).layout())
                .containsExactly(
                        "day date", "shop text", "North Q1 integer", "North Q2 decimal(15,4)", "South Q1 integer");
        RowOptions.Unpivot unpivot = new RowOptions.Unpivot(List.of("day", "shop"), "at", "sold", List.of("south_q1"));
        file.framed(header.with(new RowOptions(false, List.of("day"), Optional.of(unpivot))));
        assertThat(file.rows("day date dd/MM/yyyy", "shop text", "at text", "sold decimal(4,1)"))
                .containsExactly(
                        "2024-01-31| a |North Q1|1.0",
                        "2024-01-31| a |North Q2|2.5",
                        "2024-01-31|b|North Q1|4.0",
                        "2024-01-31|b|North Q2|NULL");
        assertThat(file.framed(header.with(LineOptions.NONE.padded())).failure(Fault.MODEL))
                .contains("`short_rows` is for CSV");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            id|name / 1|a / 2|b||note|more / 3|c; ; id name; 3
            id|name / 1|a / x|b||note|more / 3|c; ; id name; 3
            id|name / 1|a|x|y / 2|b|z|w; ; id name; 2
            id|name / x|a / 2|b|z|w; ; id name; 2
            id / 1|a|x / 2|b|z; id; id; 2
            |q1|q2 / / north|1|2 / south|3|4; ; q1 q2; 2
            Printed|today / / id|name / 1|a; ; id name; 1
            Printed|today / / id|name / 1|a|x|y; ; id name; 1
            id|name / / x|a / 1|b; id; id name; 2
            id|name / 1|a / / x|b / 2|c; ; id name; 3
            Sales / region|2023|2024 / north|1|2; ; region 2023 2024; 1
            Printed|today / region|2023|2024 / north|1|2; region; region 2023 2024; 1
            Report|Sales / Year|2024 / a|b|c|d / 1|2|3|4; ; a b c d; 1
            """)
    void takesNoDataForTheHeader(String sheet, String declared, String names, int rows) throws IOException {
        StringBuilder xml = new StringBuilder();
        int number = 0;
        for (String line : sheet.split("/", -1)) {
            xml.append(row(
                    ++number,
                    Stream.of(line.strip().split("[|]", -1))
                            .map(cell -> cell.matches("[0-9]+") ? number(cell) : text(cell))
                            .toArray(String[]::new)));
        }
        Modelled file =
                workbook(xml.toString()).declaring(Stream.ofNullable(declared).toArray(String[]::new));
        assertThat(file.layout().stream()
                        .map(field -> field.substring(0, field.indexOf(' ')))
                        .filter(name -> !name.isEmpty()))
                .containsExactly(names.split(" ", -1));
        assertThat(file.rows()).hasSize(rows);
    }

    @Test
    void asksWhichSheet() throws IOException {
        assertThat(workbook("", HEADER + row(2, number("2"))).rows()).containsExactly("2");
        Modelled file = workbook(HEADER, HEADER + row(2, number("2")));
        assertThat(file.failure(Fault.MODEL)).contains("Sheet 1, Sheet 2", "`sheet");
        assertThat(file.sheet("sheet2").rows()).containsExactly("2");
        assertThat(file.sheet("Shet 2").failure(Fault.MODEL)).contains("Did you mean 'Sheet 2'?");
    }

    @Test
    void readsTheSheetsOfAGlobByColumnName() throws IOException {
        Modelled file = workbook(
                        row(1, text("a"), text("b")) + row(2, number("1"), text("x")),
                        "",
                        row(1, text("c"), text("A")) + row(2, text("y"), number("2.5")))
                .sheet("sheet *");
        assertThat(file.layout()).containsExactly("a decimal(23,4)", "b text", "c text", "_sheet text");
        assertThat(file.rows()).containsExactly("1.0000|x|NULL|Sheet 1", "2.5000|NULL|y|Sheet 3");
        assertThat(file.fields().get(1).absentFrom()).containsExactly("t.xlsx (sheet 'Sheet 3')");
        assertThat(file.failure(Fault.DATA, "a integer")).contains("sheet 'Sheet 3', row 1");
        assertThat(file.sheet("Q?").failure(Fault.MODEL)).contains("'Q?'", "Sheet 1, Sheet 3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    dd/mm/yyyy | 2024-01-31 | date | 2024-01-31
    General | 2024-01-31T00:00:00.000Z | date | 2024-01-31
    dd/mm/yyyy | 1850-06-01 | date | 1850-06-01
    yyyy-mm-dd hh:mm | 2024-01-31T11:59:59.99999979045242400 | timestamp | 2024-01-31 12:00:00
    h:mm | 07:05:00.00000000000320 | time | 07:05:00
    h:mm | 1899-12-31T07:05:00 | time | 07:05:00
    [h]:mm | PT36H | text | 36:00:00
    """)
    void readsAStrictWorkbook(String code, String written, String type, String value) throws IOException {
        format = code;
        relationships = "http://purl.oclc.org/ooxml/officeDocument/relationships";
        Modelled file =
                workbook(HEADER + row(2, "<c s='1' t='d'><v>" + written + "</v></c>") + row(3, "<c t='d'><v/></c>"));
        assertThat(file.layout()).containsExactly("a " + type);
        assertThat(file.rows()).containsExactly(value);
    }

    @Test
    void namesWhatIsNoWorkbook() throws IOException {
        Modelled file = workbook(HEADER + "<row>");
        assertThat(file.failure(Fault.DATA)).contains("Cannot read t.xlsx");
        Files.writeString(project.resolve("t.xlsx"), "a,b\n");
        assertThat(file.failure(Fault.DATA)).contains("`format`");
        Files.write(project.resolve("t.xlsx"), HexFormat.of().parseHex("d0cf11e0a1b11ae1"));
        assertThat(file.failure(Fault.DATA)).contains(".xls", "password");
    }

    @Test
    void refusesWhatIsPastALimit() throws IOException {
        assertThat(workbook("<row/>".repeat(12_000_000)).failure(Fault.DATA)).contains("200 times");
        assertThat(workbook(row(1, text("x".repeat(17 << 20)))).failure(Fault.DATA))
                .contains("16 MB");
    }
}
