package dev.loadstar.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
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
    void selectsGoAllTheWayByThemselvesAndInModels() {
        assertThat(Seeds.selects()).isNotEmpty().allMatch(SelectTarget::accepts);
        assertThat(Seeds.transforms()).allMatch(ModelTarget::accepts);
    }

    @Test
    void aSelectThatLacksAWordIsAcceptedOrRefusedAtAPlace() {
        assertThat(Seeds.selects())
                .allSatisfy(select -> Pattern.compile("\\w+|\\S")
                        .matcher(select)
                        .results()
                        .forEach(word -> SelectTarget.accepts(
                                select.substring(0, word.start()) + select.substring(word.end()))));
    }

    @Test
    void savedInputsAreAcceptedOrRefusedAtAPlace() {
        assertThat(Seeds.read(FINDINGS, ".model")).isNotEmpty().allSatisfy(ModelTarget::accepts);
        assertThat(Seeds.read(FINDINGS, ".expression")).isNotEmpty().allSatisfy(ExpressionTarget::accepts);
        assertThat(Seeds.read(FINDINGS, ".select")).isNotEmpty().allSatisfy(SelectTarget::accepts);
    }
}
