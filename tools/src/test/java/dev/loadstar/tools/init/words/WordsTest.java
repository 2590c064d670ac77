package dev.loadstar.tools.init.words;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void partsKnownWords() {
        assertThat(Words.of("salesorderid")).isEqualTo("sales_order_id");
        assertThat(Words.of("l_orderkey")).isEqualTo("l_order_key");
        assertThat(Words.of("unitpricediscount")).isEqualTo("unit_price_discount");
    }

    @Test
    void partsAnEndingFromAnUnknownWord() {
        assertThat(Words.of("widgetid")).isEqualTo("widget_id");
    }

    @Test
    void leavesOneWordWhole() {
        assertThat(Words.of("prepaid_invalid_turkey_barcode")).isEqualTo("prepaid_invalid_turkey_barcode");
    }
}
