package dev.loadstar.fuzz;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.rewrite.Extent;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;

/** Any text is a query that can be written for every backend, or is refused at a place inside it. */
public final class SelectTarget {
    /** Those of every table. */
    static final List<Column> COLUMNS = List.of(
            new Column("i", Type.INTEGER),
            new Column("s", Type.TEXT),
            new Column("j", Type.INTEGER),
            new Column("p", Type.decimal(10, 2)),
            new Column("r", Type.DOUBLE),
            new Column("b", Type.BOOLEAN),
            new Column("d", Type.DATE),
            new Column("t", Type.TIME),
            new Column("m", Type.TIMESTAMP));

    /** Its clocks change, so timestamps have their offsets beside them. */
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    private SelectTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        accepts(new String(input, StandardCharsets.UTF_8));
    }

    static boolean accepts(String text) {
        Select select;
        try {
            select = Binder.bind(text, (name, others, parts) -> table(name, parts.relation()), ZONE)
                    .select();
            Extent.check(select);
        } catch (ExpressionMistake e) {
            ExpressionTarget.requireInside(e, text);
            return false;
        }
        ExpressionTarget.BACKENDS.forEach(backend -> SqlWriter.write(select, backend.dialect()));
        return true;
    }

    private static NamedRows table(Name name, String relation) {
        if (!name.dotted().matches("[a-t]\\w*")) {
            throw new ExpressionMistake(name.offset(), "unknown table");
        }
        List<Reference> columns = Lists.map(
                Lists.concat(COLUMNS, Offsets.columnsOf(COLUMNS, ZONE)),
                column -> new Reference(relation, column.name(), column.type()));
        return new NamedRows(
                new Rel.Scan(name.name(), name.name(), columns),
                Lists.map(columns.subList(0, COLUMNS.size()), column -> NamedRows.Entry.of(column.column(), column)));
    }
}
