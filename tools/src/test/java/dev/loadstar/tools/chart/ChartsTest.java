package dev.loadstar.tools.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.query.QueryResult;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ChartsTest {
    @Test
    void exactNumbersKeepTheirDigits() {
        assertThat(Labels.number(new BigDecimal("-12345678901234567890.1230")))
                .isEqualTo("-12,345,678,901,234,567,890.1230");
        assertThat(Labels.number(Long.MIN_VALUE)).isEqualTo("-9,223,372,036,854,775,808");
        assertThat(Labels.number(1234.565)).isEqualTo("1,234.57");
        assertThat(Labels.number(0.00012345)).isEqualTo("0.000123");
    }

    @Test
    void aChartIsChosenByTheShapeOfTheAnswer() {
        assertThat(chart(Optional.empty(), 1, "orders", "revenue")).isEqualTo(Chart.NUMBER);
        assertThat(chart(Optional.empty(), 12, "month", "revenue")).isEqualTo(Chart.LINE);
        assertThat(chart(Optional.empty(), 12, "shop_id", "revenue")).isEqualTo(Chart.BAR);
        assertThat(chart(Optional.empty(), 500, "shop_id", "revenue")).isEqualTo(Chart.TABLE);
        assertThat(chart(Optional.of(Chart.NUMBER), 12, "month", "revenue")).isEqualTo(Chart.TABLE);
        assertThat(chart(Optional.of(Chart.BAR), 12, "year", "month")).isEqualTo(Chart.TABLE);
    }

    private static Chart chart(Optional<Chart> wanted, int rows, String first, String second) {
        QueryResult result = new QueryResult(
                List.of(first, second),
                LongStream.range(0, rows).mapToObj(i -> List.<Object>of(i, i)).toList());
        List<ShownColumn> columns = ShownColumn.guess(result);
        return Charts.choose(wanted, columns, result.rows(), Timeline.of(columns, result.rows(), SqlHints.NONE), false);
    }
}
