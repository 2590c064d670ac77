package dev.loadstar.internal.base.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource({
        "PULocationID,pu_location_id",
        "CustomerId,customer_id",
        "CUSTOMER ID,customer_id",
        "Sub-Category,sub_category",
        "Airport_fee,airport_fee",
        "UserIDs,user_ids",
        "Größe (cm),größe_cm",
        "address2,address2",
        "_id,id"
    })
    void snakeCase(String header, String expected) {
        assertThat(Names.snakeCase(header)).isEqualTo(expected);
    }

    @Test
    void suggestsOnlyWhatIsClose() {
        assertThat(Names.suggest("amonut", List.of("amount", "email"))).isEqualTo("Did you mean 'amount'?");
        assertThat(Names.suggest("price", List.of("amount", "email"))).isEqualTo("Choose from: amount, email.");
    }

    @Test
    void aLongListStartsWithWhatMayFit() {
        for (int size : List.of(29, 500)) {
            List<String> names = Lists.concat(Lists.generate(size, i -> "column_" + i), List.of("total_amount"));
            assertThat(Names.suggest("amount", names)).startsWith("Choose from: total_amount, column_0, ");
            assertThat(Names.suggest("net_amonut", names)).startsWith("Choose from: total_amount, ");
            assertThat(Names.suggest("revenue", names)).endsWith(size == 29 ? ", total_amount." : " and 401 more.");
        }
    }
}
