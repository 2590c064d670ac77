package dev.loadstar.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TemplatesTest {
    @Test
    void aSpellingMayReorderRepeatAndLeaveOutHoles() {
        Templates own = Templates.USUAL.with(Template.PAD, "pad({length}, {text}, {length})");
        List<Sql> arguments = List.of(Sql.raw("'{length}'"), Sql.number(3), Sql.raw("' '"));

        assertThat(own.fill(Template.PAD, arguments)).hasToString("pad(3, '{length}', 3)");
        assertThat(Templates.USUAL.fill(Template.PAD, arguments)).hasToString("lpad('{length}', 3, ' ')");
    }

    @Test
    void tablesStaySymbolic() {
        Sql delete = Templates.USUAL.fill(Template.DELETE, List.of(Sql.table("t"), Sql.raw("true")));

        assertThat(delete.tables()).containsExactly("t");
    }
}
