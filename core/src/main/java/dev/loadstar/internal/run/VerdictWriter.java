package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.fingerprint.CheckTerms;
import dev.loadstar.internal.state.Verdicts;
import dev.loadstar.internal.state.Verdicts.Verdict;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Makes a run's {@link Verdicts}.
 *
 * @param selected the tables that it builds
 * @param earlier what stands for the others
 */
record VerdictWriter(Map<String, CheckTerms> selected, Verdicts earlier) {
    Verdicts of(long run, Journal journal) {
        Map<String, Verdict> tables = new LinkedHashMap<>(earlier.tables());
        selected.forEach((table, terms) -> tables.put(
                table,
                new Verdict(
                        run,
                        terms.fingerprint(),
                        terms.checks().stream()
                                .filter(check -> check.warns() && journal.hasFailed(table, check.name()))
                                .map(Check::name)
                                .toList())));
        return new Verdicts(tables);
    }
}
