package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * All that a backend must pass: the SPI's tests, every case, and random stars. Its module has one subclass.
 *
 * <p>{@code -Dcase=NAME} picks a case or a folder of them, and {@code -Dstars=N} sets the number of random stars.
 */
public abstract class BackendContract extends WarehouseContract {
    private static final int STARS = 12;

    @TestFactory
    Stream<DynamicTest> cases() {
        List<Case> cases = Case.find(System.getProperty("case", ""));
        assertThat(cases).as("the cases that -Dcase names").isNotEmpty();
        return cases.stream().map(story -> dynamicTest(story.name(), () -> new CaseRunner(newProject()).run(story)));
    }

    @TestFactory
    Stream<DynamicTest> randomStarsMatchTheReference() {
        return LongStream.range(0, Integer.getInteger("stars", STARS))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> new StarProperty(newProject(), seed).check()));
    }

    private Target newProject() throws IOException {
        return Target.fresh(backend(), Files.createTempDirectory(folder, "project"), url());
    }
}
