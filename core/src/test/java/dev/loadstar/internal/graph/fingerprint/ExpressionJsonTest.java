package dev.loadstar.internal.graph.fingerprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionJsonTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "coalesce(upper(x), ' it''s \"\\ ', '', null)",
                "case when x in ('a', 'b') or false then 1.50 else -2 end",
                "try_cast(x as double) * cast('1e-300' as double)",
                "date_add('day', 1, cast(x as date)) > cast('0001-01-01' as date)",
                "least(cast(x as timestamp), cast('9999-12-31 23:59:59.000001' as timestamp))",
                "cast(x as time) = cast('08:00' as time)"
            })
    void anExpressionIsReadAsItWasWritten(String text) {
        Expression expression =
                Typer.type(Parser.parse(text), name -> Input.reference(new Column(name.name(), Type.TEXT)), Type.TEXT);
        assertThat(ExpressionJson.read(ExpressionJson.write(expression))).isEqualTo(expression);
    }
}
