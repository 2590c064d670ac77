package dev.loadstar.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Gives the fuzz targets their seeds, and the saved inputs. {@code scripts/fuzz} looks for more. */
class ReplayTest {
    private static final String FINDINGS = "src/test/resources/dev/loadstar/fuzz";

    /** Seeds that were all refused would leave the later stages unfuzzed. */
    @Test
    void manySeedsGoAllTheWay() {
        assertThat(Seeds.models().stream().filter(ModelTarget::accepts).count()).isGreaterThan(50);
        assertThat(Seeds.expressions().stream()
                        .filter(ExpressionTarget::accepts)
                        .count())
                .isGreaterThan(50);
    }

    @Test
    void savedInputsAreAcceptedOrRefusedAtAPlace() {
        assertThat(Seeds.read(FINDINGS, ".model")).isNotEmpty().allSatisfy(ModelTarget::accepts);
        assertThat(Seeds.read(FINDINGS, ".expression")).isNotEmpty().allSatisfy(ExpressionTarget::accepts);
    }
}
