package dev.loadstar.backend.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A select is first tried with decimals of 64 bits, which these products overflow. */
class LargeNumbersTest {
    @Test
    void aTransformAndASavedSelectKeepEveryDigit(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("deals.csv"), "id,price,rate\n1,1.00,2.000000\n2,9999999999.99,999.999999\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: deals
                sources:
                  deals: {path: deals.csv, columns: {id: integer, price: "decimal(12,2)", rate: "decimal(9,6)"}}
                transforms:
                  converted: {select: "select id, price * rate as amount from deals"}
                facts:
                  deal: {grain: one row per deal, from: converted, columns: [id, amount]}
                queries:
                  total: {select: "select sum(price * rate) as amount from deals"}
                """);
        Loadstar project = Loadstar.project(folder).backend("duckdb");
        project.build();

        List<Object> total = List.of(new BigDecimal("9999999989992.00000001"));
        assertThat(project.sql("select sum(amount) from fact_deal").rows()).containsExactly(total);
        assertThat(project.query("total").rows()).containsExactly(total);
    }
}
