package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.testkit.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Random;
import java.util.SplittableRandom;

/** Changes a project's files, and notes each step in the form of a case, so that a failure can be replayed. */
final class Story {
    private final Target target;
    private final StringBuilder text = new StringBuilder();

    Story(Target target) {
        this.target = target;
    }

    /** Scrambles the seed, since the first numbers of neighbouring seeds are alike. */
    static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    void write(String name, String content) throws IOException {
        Files.writeString(target.file(name), content);
        note("file " + name);
        text.append(content);
    }

    void remove(String name) throws IOException {
        Files.delete(target.file(name));
        note("remove " + name);
    }

    void note(String step) {
        text.append("== ").append(step).append('\n');
    }

    /** Builds, and sees that the data is refused with a phrase, which may be empty. */
    void assertBuildFails(String phrase) {
        assertBuildFails(phrase, BuildOptions.DEFAULT);
    }

    void assertBuildFails(String phrase, BuildOptions options) {
        note("build => 1");
        assertThatExceptionOfType(LoadstarException.class)
                .isThrownBy(() -> target.loadstar().build(options))
                .satisfies(
                        failure -> assertThat(failure.fault()).as("%s", failure).isEqualTo(Fault.DATA))
                .withMessageContaining(phrase);
    }

    AssertionError explain(Throwable failure) {
        return new AssertionError(failure.getMessage() + "\nafter this case:\n" + text, failure);
    }
}
