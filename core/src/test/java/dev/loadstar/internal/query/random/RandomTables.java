package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.type.Column;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The tables that random queries read. They have the same columns, of every type, with few values and many NULLs. */
final class RandomTables {
    static final List<String> NAMES = List.of("many", "few", "twice", "nothing");

    private static final List<String> COLUMN_NAMES = List.of("i", "s", "j", "p", "r", "b", "d", "t", "m");
    private static final List<Kind> KINDS = List.of(
            Kind.INTEGER,
            Kind.TEXT,
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.DOUBLE,
            Kind.BOOLEAN,
            Kind.DATE,
            Kind.TIME,
            Kind.TIMESTAMP);

    static final List<Column> COLUMNS = Lists.generate(
            KINDS.size(), i -> new Column(COLUMN_NAMES.get(i), KINDS.get(i).type()));

    private final Map<String, List<List<Object>>> rows = new LinkedHashMap<>();

    RandomTables() {
        Dice dice = new Dice(1);
        Supplier<List<Object>> row = () -> KINDS.stream()
                .map(kind -> dice.chance(20) ? null : kind.sample(dice))
                .toList();
        List<List<Object>> many = dice.several(10, 10, row);
        List<List<Object>> pair = dice.several(2, 2, row);
        rows.put("many", Lists.concat(many, many.subList(0, 2)));
        rows.put("few", Lists.concat(dice.several(4, 4, row), many.subList(1, 2)));
        rows.put("twice", Lists.concat(pair, List.of(Collections.nCopies(KINDS.size(), null)), pair));
        rows.put("nothing", List.of());
    }

    Map<String, List<List<Object>>> rows() {
        return rows;
    }

    Scope scope() {
        return Scope.of(Maps.of(NAMES, name -> {
            List<List<Object>> plain = plain(rows.get(name));
            return new Query(name, COLUMN_NAMES, KINDS, outer -> plain, false, true);
        }));
    }

    static List<List<Object>> plain(List<List<Object>> rows) {
        return Lists.map(rows, row -> row.stream().map(Kind::plain).toList());
    }
}
