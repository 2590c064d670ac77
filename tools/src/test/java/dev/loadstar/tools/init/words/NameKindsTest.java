package dev.loadstar.tools.init.words;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NameKindsTest {
    @Test
    void someWordsMeanMoneyOnlyAtTheEnd() {
        assertThat(new String[] {"unitprice", "tax_paid", "shipping", "payment_value", "net", "taxamt", "cost_2024"})
                .allMatch(NameKinds::isMoney);
        assertThat(new String[] {"shipping_zip", "paid_at", "payment_date", "net_weight", "taxi", "room"})
                .noneMatch(NameKinds::isMoney);
    }
}
