package dev.loadstar.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClass.Predicates;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the arrows between the modules. A class belongs to the module that compiled it, whatever its package. */
class ArchitectureTest {
    private static final List<String> MODULES = List.of(
            "core",
            "migrations",
            "tools",
            "shadow",
            "sources",
            "testkit",
            "duckdb-rows",
            "server-urls",
            "backend-sqlite",
            "backend-duckdb",
            "backend-postgres",
            "backend-mysql",
            "backend-trino",
            "report",
            "cli");
    private static final JavaClasses ALL = new ClassFileImporter()
            .importPaths(MODULES.stream().map(ArchitectureTest::compiled).toList());
    private static final Pattern ENGINE = Pattern.compile("(?i)sqlite|duckdb|postgres|mysql|mariadb|trino");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        core             | core                    | com.zaxxer.hikari org.snakeyaml com.fasterxml.jackson de.focus_shift.jollyday
        migrations       | core                    | org.flywaydb
        shadow           | core                    | java
        tools            | core                    | java
        sources          | core server-urls duckdb-rows | org.sqlite org.postgresql org.mariadb org.duckdb de.siegmar.fastcsv com.fasterxml.jackson org.dhatim org.apache.commons.io com.mongodb org.bson
        testkit          | core migrations sources shadow | org.junit org.assertj org.opentest4j
        duckdb-rows      | core                    | org.duckdb
        server-urls      | core                    | java
        backend-sqlite   | core                    | org.sqlite
        backend-duckdb   | core duckdb-rows        | org.duckdb
        backend-postgres | core server-urls        | org.postgresql
        backend-mysql    | core server-urls shadow | org.mariadb
        backend-trino    | core duckdb-rows shadow | io.trino.jdbc org.duckdb
        report           | core tools              | gg.jte
        cli              | core tools report       | picocli org.jline org.dhatim org.duckdb
        """)
    void aModuleUsesOnlyWhatItMay(String module, String modules, String libraries) {
        DescribedPredicate<JavaClass> allowed = in(module)
                .or(Predicates.resideInAnyPackage(
                        Stream.of(("java javax com.sun.net.httpserver org.jspecify " + libraries).split(" "))
                                .map(name -> name + "..")
                                .toArray(String[]::new)));
        for (String other : modules.split(" ", -1)) {
            allowed = allowed.or(in(other));
        }
        classes().that(in(module)).should().onlyDependOnClassesThat(allowed).check(ALL);
    }

    @Test
    void sourcesKnowNothingOfModelsOrPlans() {
        noClasses()
                .that(in("sources").or(in("duckdb-rows")).or(in("server-urls")))
                .should()
                .dependOnClassesThat(Predicates.resideInAPackage("dev.loadstar.internal..")
                        .and(Predicates.resideOutsideOfPackages(room("base"), room("sql"), room("expression"))))
                .check(ALL);
    }

    /** Class files hold their names and string constants as plain text, so one search covers both. */
    @Test
    void coreNamesNoBackend() throws IOException {
        try (Stream<Path> files = Files.walk(compiled("core"))) {
            List<Path> all = files.filter(Files::isRegularFile).toList();
            assertThat(all).isNotEmpty();
            for (Path file : all) {
                assertThat(ENGINE.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                                .results()
                                .map(match -> match.group()))
                        .as("the engines named in %s", file)
                        .isEmpty();
            }
        }
    }

    /** The rooms of {@code dev.loadstar.internal}, each of which uses only those before it. */
    private static final List<String> ROOMS = List.of(
            "base",
            "sql",
            "expression",
            "query",
            "model",
            "graph",
            "state",
            "metric",
            "plan",
            "engine",
            "stage",
            "run",
            "project");

    @Test
    void coresPackagesHaveNoCycles() {
        slices().matching("dev.loadstar.(**)").should().beFreeOfCycles().check(ALL.that(in("core")));
    }

    @Test
    void aRoomUsesOnlyThoseBeforeIt() {
        for (int room = 0; room < ROOMS.size() - 1; room++) {
            noClasses()
                    .that(Predicates.resideInAPackage(room(ROOMS.get(room))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(ROOMS.stream()
                            .skip(room + 1L)
                            .map(ArchitectureTest::room)
                            .toArray(String[]::new))
                    .check(ALL);
        }
    }

    private static String room(String name) {
        return "dev.loadstar.internal." + name + "..";
    }

    /** The types that docs/java.md shows, and those that their methods take and return. */
    private static final String API = """
        Loadstar answer.Answer answer.Answers compare.Comparison draft.Draft
        failure.Cancellation failure.Fault failure.LoadstarException
        ledger.BuildFailure ledger.Ledger ledger.Progress ledger.Verdict metric.Heading
        model.Filter model.MetricFormat model.Place model.Question model.Word profile.Profile
        query.QueryResult query.RowSink run.BuildOptions run.Preview run.Workflow
        schedule.ScheduledRun schedule.Scheduler sql.Table state.PastRuns state.RunHistory type.Column type.Type""";

    private static final DescribedPredicate<JavaClass> HIDDEN =
            Predicates.resideInAnyPackage("dev.loadstar.internal..", "dev.loadstar.spi..", "dev.loadstar.shadow..");
    private static final DescribedPredicate<JavaClass> PUBLIC = in("core").and(DescribedPredicate.not(HIDDEN));

    @Test
    void thePublicPackagesHoldExactlyTheApi() {
        assertThat(ALL.that(PUBLIC).stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(type -> type.getName().replace("dev.loadstar.", ""))
                        .filter(name -> !name.endsWith("package-info")))
                .containsExactlyInAnyOrder(API.split("\\s+"));
    }

    @Test
    void theApiTakesAndGivesNoInternalType() {
        assertThat(ALL.that(PUBLIC).stream()
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(member ->
                                member.getAllInvolvedRawTypes().stream().anyMatch(HIDDEN)))
                .isEmpty();
    }

    /** They may use {@code internal.base}, the small helpers for text and values, which they would otherwise copy. */
    @Test
    void thePagesAndTheCommandLineUseOnlyTheApiAndTheTools() {
        noClasses()
                .that(in("report").or(in("cli")))
                .should()
                .dependOnClassesThat(HIDDEN.and(Predicates.resideOutsideOfPackage(room("base"))))
                .check(ALL);
    }

    @Test
    void noPackageHasMoreThan25Files() throws IOException {
        for (String module : MODULES) {
            Path sources = Project.ROOT.resolve(module).resolve("src/main/java");
            try (Stream<Path> files = Files.walk(sources)) {
                assertThat(files.filter(Files::isRegularFile)
                                .collect(Collectors.groupingBy(
                                        file -> sources.relativize(file.getParent())
                                                .toString(),
                                        Collectors.counting())))
                        .allSatisfy((folder, count) ->
                                assertThat(count).as("the files in %s", folder).isLessThanOrEqualTo(25));
            }
        }
    }

    @Test
    void onlyTheCommandLinePrintsOrExits() {
        noClasses()
                .that(DescribedPredicate.not(in("cli").or(in("testkit"))))
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(ALL);
    }

    private static Path compiled(String module) {
        return Project.ROOT.resolve(module).resolve("target/classes");
    }

    private static DescribedPredicate<JavaClass> in(String module) {
        return describe(
                "are in " + module,
                type -> Files.exists(compiled(module)
                        .resolve(type.getBaseComponentType().getName().replace('.', '/') + ".class")));
    }
}
