package dev.loadstar.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathsTest {
    @TempDir
    Path project;

    private void write(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(project.resolve(name).getParent());
            Files.writeString(project.resolve(name), "a\n" + name + "\n");
        }
    }

    private List<String> names(String pattern) {
        return Reading.of(project, pattern).units().stream().map(Unit::name).toList();
    }

    @Test
    void expandsGlobsInOrder() throws IOException {
        write("d/b.csv", "d/B.csv", "d/.h.csv", "d/e/f/c.csv", "d/.git/x.csv", "d/[1].csv", "top.csv");
        write("warehouse.sqlite", "warehouse.sqlite-wal", "warehouse.duckdb.tmp/x.csv");
        assertThat(names("d/?.csv")).containsExactly("d/B.csv", "d/b.csv");
        assertThat(names("./d/**/*.csv")).containsExactly("./d/B.csv", "./d/[1].csv", "./d/b.csv", "./d/e/f/c.csv");
        assertThat(names("**")).hasSize(5);
        assertThat(names("d/[1]*")).containsExactly("d/[1].csv");
        assertThat(names(project + "/*/e/*/c.csv")).containsExactly(project + "/d/e/f/c.csv");
        assertThat(names("none/*.csv")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's [1] {x}.csv", "x*.csv", "x?.csv", "c0=5/x1.csv", "back\\1.csv", "~/@.CSV"})
    void readsJustTheFileThatAPathNames(String name) throws IOException {
        write("x1.csv", "it's 1 {x}.csv", "back/1.csv", name);
        assertThat(Reading.of(project, name).rows("text")).containsExactly(name + "|1");
    }

    @Test
    void explainsAPathThatCannotBeRead() throws IOException {
        write("data/orders.csv", "data/orders.dat");
        assertThat(Reading.message(Fault.ENVIRONMENT, () -> names("data/ordres.csv")))
                .contains("data/ordres.csv", "Did you mean 'orders.csv'?");
        assertThat(Reading.message(Fault.ENVIRONMENT, () -> names("daat/orders.csv")))
                .contains("Did you mean 'data'?");
        assertThat(Reading.message(Fault.MODEL, () -> names("data/orders.dat"))).contains("`format: csv`");
        assertThat(Reading.message(Fault.MODEL, () -> names("data"))).contains("folder");
        write("back/[1].parquet", "back\\[1].parquet");
        assertThat(Reading.message(
                        Fault.MODEL,
                        () -> Reading.of(project, "back\\[1].parquet").rows("text")))
                .contains("Rename");
    }

    @Test
    void fingerprintsContentAndNotTimes() throws IOException {
        Reading reading = Reading.csv(project, "a\n1\n");
        FileTime written = Files.getLastModifiedTime(project.resolve("t.csv"));
        List<Unit> first = reading.units();
        Files.setLastModifiedTime(project.resolve("t.csv"), FileTime.fromMillis(0));
        assertThat(reading.source().units(first).get(0).content())
                .isEqualTo(first.get(0).content());
        Files.writeString(project.resolve("t.csv"), "a\n2\n");
        Files.setLastModifiedTime(project.resolve("t.csv"), written);
        assertThat(reading.source().units(first).get(0).content())
                .isNotEqualTo(first.get(0).content());
    }

    @Test
    void trustsTheStampOfAFileThatHasSettled() {
        Reading reading = Reading.of(
                project, Path.of(System.getProperty("java.home"), "release").toString());
        Source source = new BuiltInSources()
                .open(
                        new SourceSpec(
                                "s",
                                reading.origin(),
                                new ReadOptions(
                                        Optional.of(FileFormat.CSV),
                                        Optional.empty(),
                                        Optional.empty(),
                                        Optional.empty(),
                                        List.of(),
                                        Optional.empty(),
                                        Optional.empty(),
                                        Optional.empty(),
                                        LayoutOptions.NONE),
                                List.of(),
                                false,
                                false),
                        new SourceContext(project, ZoneOffset.UTC, false, Progress.SILENT))
                .orElseThrow();
        Unit unit = source.units(List.of()).get(0);
        Unit known = new Unit(unit.name(), unit.stamp(), "as stored");
        assertThat(source.units(List.of(known))).containsExactly(known);
    }

    @Test
    void aGzippedFileKeepsTheNameThatFormat2GaveItsContent() throws IOException {
        // The checksum of these very bytes, which are "a\n1\n" compressed.
        Unit released = new Unit("t.csv.gz", "24 then then", "24-b491fbdfbf2e2aa0");
        Files.write(
                project.resolve("t.csv.gz"),
                HexFormat.of().parseHex("1f8b08000000000002034be432e402000024c18904000000"));
        Unit found =
                Reading.of(project, "t.*").source().units(List.of(released)).get(0);
        assertThat(found.content()).isEqualTo(released.content());

        Files.delete(project.resolve("t.csv.gz"));
        Files.writeString(project.resolve("t.csv"), "a\n1\n");
        assertThat(Reading.of(project, "t.*").source().units(List.of(found)))
                .extracting(Unit::content)
                .containsExactly(released.content());
    }

    @Test
    void aGlobHasAFileOnceHoweverManyLinksLeadToIt() throws IOException {
        Files.createSymbolicLink(project.resolve("latest.csv"), Files.writeString(project.resolve("may.csv"), "a\n"));
        assertThat(Reading.of(project, "*.csv").units()).extracting(Unit::name).containsExactly("may.csv");
    }

    @Test
    void noticesAFileThatChangesUnderARead() throws IOException {
        Source source = Reading.csv(project, "a\n1\n").source();
        try (Read read = source.open(source.units(List.of()).get(0), List.of(), ReadMode.FAST)) {
            Reading.csv(project, "a\n2\n");
            assertThat(Reading.message(Fault.ENVIRONMENT, read::verify)).contains("t.csv changed");
        }
    }
}
