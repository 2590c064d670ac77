package dev.loadstar.internal.query.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RandomSelectsTest {
    private static final List<RandomSelects.Trial> TRIALS = new RandomSelects(400).trials();

    /** A query without rows would agree with nearly any fault. */
    @Test
    void mostQueriesHaveRows() {
        assertThat(TRIALS).filteredOn(trial -> !trial.rows().isEmpty()).hasSizeGreaterThan(TRIALS.size() * 2 / 3);
    }

    @Test
    void theQueriesThatHaveRowsCoverTheGrammar() {
        String text = TRIALS.stream()
                .filter(trial -> !trial.rows().isEmpty())
                .map(RandomSelects.Trial::text)
                .collect(Collectors.joining("\n"));
        assertThat(text).contains("""
            with w|select distinct|inner join|left join|right join|full join|cross join|using (|group by|having|qualify|limit|offset|\
            nulls first|union all|union select|intersect|except|values|select *|not in (|exists (|filter (|rows between|range between|\
            ' day|' month|ignore nulls|row_number(| rank(|dense_rank(|ntile(|lag(|lead(|first_value(|last_value(|allocate(|avg(|\
            median(|percentile(|stddev(|min_by(|max_by(|string_agg(|count(distinct""".split("\\|", -1));
    }
}
