package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A workbook with a sheet for each month, under a glob. */
class EverySheetTest {
    @TempDir
    Path folder;

    /** Each sheet is its name and then its columns, and has one row of ones. */
    private void workbook(String... sheets) throws IOException {
        try (OutputStream out = Files.newOutputStream(folder.resolve("s.xlsx"));
                Workbook book = new Workbook(out, "test", "1.0")) {
            for (String sheet : sheets) {
                String[] words = sheet.split(" ", -1);
                Worksheet cells = book.newWorksheet(words[0]);
                for (int i = 1; i < words.length; i++) {
                    cells.value(0, i - 1, words[i]);
                    cells.value(1, i - 1, 1);
                }
            }
        }
    }

    private Project project(String column) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: shop
                sources:
                  s: {path: s.xlsx, sheet: "*", incremental: files}
                facts:
                  f: {grain: one row per line, from: s, columns: {month: _sheet, file: _file, n: %s}}
                """.formatted(column));
        return new Project(folder, List.of("--backend", "sqlite"));
    }

    @Test
    void aRenamedSheetLeavesNoRowsBehind() throws IOException {
        Project project = project("qty");
        workbook("Jan qty", "Draft qty");
        project.run("build").succeeded();
        workbook("Jan qty", "Feb qty");
        project.run("build").succeeded();
        assertThat(project.rows("select month, file, n from fact_f order by 1"))
                .containsExactly("Feb,s.xlsx,1", "Jan,s.xlsx,1");
    }

    @Test
    void aDraftStacksAlikeSheetsButNotTheirTotal() throws IOException {
        Project project = new Project(folder, List.of("--backend", "sqlite"));
        workbook("M1 qty tax", "M2 qty tax", "Total qty tax");
        project.run("init", "--from", folder.resolve("s.xlsx").toString()).succeeded();
        assertThat(folder.resolve("loadstar.yaml"))
                .content()
                .contains("sheet: \"M*\"", "2 sheets with the same columns");
    }

    @Test
    void aDraftListsMonthsThatNoWildcardPicks() throws IOException {
        Project project = new Project(folder, List.of("--backend", "sqlite"));
        workbook("Jan qty tax", "Feb qty tax", "Mar qty tax", "All qty tax");
        project.run("init", "--from", folder.resolve("s.xlsx").toString()).succeeded();
        assertThat(folder.resolve("loadstar.yaml"))
                .content()
                .contains("sheet: \"{Jan,Feb,Mar}\"", "(sheet 'All') have");
        project.run("build").succeeded();
        assertThat(project.rows("select sheet, qty from stg_s order by 1")).containsExactly("Feb,1", "Jan,1", "Mar,1");
        workbook("Jan qty tax", "Feb qty tax", "All qty tax");
        project.run("build").failed(2, "has no sheet 'Mar'");
    }

    @Test
    void aSheetMayLackAColumnUntilTheModelUsesIt() throws IOException {
        workbook("Jan qty tax", "Feb qty");
        project("qty").run("build").succeeded();
        project("tax").run("build").failed(1, "s.xlsx (sheet 'Feb') has no column 'tax'", "optional: true");
    }
}
