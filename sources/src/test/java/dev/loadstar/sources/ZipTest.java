package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.Unit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipTest {
    /** Where an entry of the central directory has these. */
    private static final int FLAGS = 8;

    private static final int CHECKSUM = 16;
    private static final int SIZE = 24;

    @TempDir
    Path project;

    /** Takes each member's name and then its content. */
    private void zip(String name, String... members) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(project.resolve(name)))) {
            for (int i = 0; i < members.length; i += 2) {
                zip.putNextEntry(new ZipEntry(members[i]));
                zip.write(members[i + 1].getBytes(StandardCharsets.ISO_8859_1));
            }
        }
    }

    private List<String> names(String path) {
        return Reading.of(project, path).units().stream().map(Unit::name).toList();
    }

    @Test
    void readsAnArchiveAsAFolder() throws IOException {
        zip(
                "t.zip",
                "d/",
                "",
                "d/b.csv",
                "n\n2\n",
                "a.json",
                "{\"n\": 1}",
                "__MACOSX/d/._b.csv",
                "x",
                ".hidden.csv",
                "x",
                "README.txt",
                "x",
                "notes.txt",
                "x",
                "logo.png",
                "x");
        assertThat(names("t.zip")).containsExactly("t.zip/a.json", "t.zip/d/b.csv");
        assertThat(names("*.zip/**/*.csv")).containsExactly("t.zip/d/b.csv");
        assertThat(Reading.of(project, "t.zip/d/b.csv").rows("integer")).containsExactly("2|1");
        assertThat(Reading.message(Fault.MODEL, () -> names("t.zip/*.csv"))).contains("no member '*.csv'", "d/b.csv");
    }

    @Test
    void readsAFolderThatIsNamedLikeAnArchive() throws IOException {
        Files.writeString(Files.createDirectory(project.resolve("t.zip")).resolve("a.csv"), "n\n1\n");
        assertThat(names("t.zip/*.csv")).containsExactly("t.zip/a.csv");
        assertThat(names("*.zip/a.csv")).containsExactly("t.zip/a.csv");
    }

    @Test
    void knowsAMemberByItsContent() throws IOException {
        zip("t.zip", "a.csv", "n\n1\n");
        Files.writeString(project.resolve("a.csv"), "n\n1\n");
        assertThat(Reading.of(project, "t.zip").units().get(0).content())
                .isEqualTo(Reading.of(project, "a.csv").units().get(0).content());
    }

    @Test
    void unpacksAMemberWhateverItsName() throws IOException, SQLException {
        Reading.parquet(project, "select 7 as n");
        zip("t.zip", "../out.parquet", Files.readString(project.resolve("t.parquet"), StandardCharsets.ISO_8859_1));
        assertThat(Reading.of(project, "t.zip").rows("integer")).containsExactly("7|1");
        assertThat(project.resolveSibling("out.parquet")).doesNotExist();
    }

    private String failureWith(int field, int value) throws IOException {
        zip("t.zip", "a.csv", "n\n1\n");
        byte[] bytes = Files.readAllBytes(project.resolve("t.zip"));
        int entry = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("PK\1\2");
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(entry + field, value);
        Files.write(project.resolve("t.zip"), bytes);
        return Reading.message(Fault.DATA, () -> names("t.zip"));
    }

    @Test
    void namesWhatCannotBeRead() throws IOException {
        assertThat(failureWith(FLAGS, 1)).contains("t.zip is encrypted");
        assertThat(failureWith(CHECKSUM, 1)).contains("t.zip/a.csv is damaged", "checksum");
        assertThat(failureWith(SIZE, 1)).contains("larger than the archive says");
        assertThat(failureWith(SIZE, 1 << 30)).contains("500 times its size");
        Files.writeString(project.resolve("t.zip"), "n\n1\n");
        assertThat(Reading.message(Fault.DATA, () -> names("t.zip"))).contains("no zip archive");
        zip("t.zip", "a.dat", "n\n1\n");
        assertThat(Reading.message(Fault.DATA, () -> names("t.zip"))).contains("a.dat", "`format`");
    }

    @Test
    void listsEachTableOfAnArchive() throws IOException {
        zip("day1.zip", "items.csv", "n,m\n1,2\n", "sales.csv", "a,b\n1,2\n");
        zip("day2.zip", "items.csv", "n,m\n3,4\n", "sales.csv", "a,b\n3,4\n");
        zip("one.zip", "x.csv", "c,d\n1,2\n");
        zip("unpacked.zip", "y.csv", "e,f\n1,2\n");
        Files.writeString(project.resolve("y.csv"), "e,f\n1,2\n");
        SourceContext context = new SourceContext(project, ZoneOffset.UTC, false, Progress.SILENT);
        assertThat(new BuiltInSources().list(project.toString(), Optional.empty(), context))
                .extracting(table -> table.name() + " " + table.origin().shown())
                .containsExactly("items day*.zip/items.csv", "sales day*.zip/sales.csv", "one one.zip", "y y.csv");
    }
}
