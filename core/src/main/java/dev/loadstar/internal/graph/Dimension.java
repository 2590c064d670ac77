package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.Holidays;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table with one member for each natural key. */
public sealed interface Dimension extends Node {
    /** The key of the member that stands for "not known". */
    long UNKNOWN = Table.UNKNOWN_KEY;

    /** What that member has in its text columns, outside the natural key. */
    String UNKNOWN_TEXT = "(unknown)";

    @Override
    default List<Edge> edges() {
        return List.of();
    }

    /** The column of the surrogate key. */
    default String keyColumn() {
        return table().primaryKey().get(0);
    }

    default List<Column> naturalKey() {
        return Lists.map(table().naturalKey(), table()::column);
    }

    /** Whether all of its columns are its natural key, in which NULL is a value like any other. */
    default boolean junk() {
        return false;
    }

    default Tracking tracking() {
        return Tracking.NONE;
    }

    /** Whether a member can go while its source has it: by a rule, or by a role that rejects its row. */
    default boolean removesMembers() {
        return false;
    }

    /** If it is a calendar, the column that has the day. */
    default Optional<String> day() {
        return Optional.empty();
    }

    /** A dimension whose members are rows of its input, with minted keys. */
    record Minted(
            Table table,
            Pipeline pipeline,
            List<Lookup> lookups,
            List<Formula> columns,
            boolean junk,
            Tracking tracking,
            boolean refusesDisagreement,
            Optional<String> day,
            List<Check> checks)
            implements Dimension, PipelineNode {
        @Override
        public List<Edge> edges() {
            return PipelineNode.super.edges();
        }

        @Override
        public boolean readsEveryVersion() {
            return tracking.isDated();
        }

        @Override
        public boolean removesMembers() {
            return !tracking.marksDeletes()
                    && (!pipeline.rules().isEmpty()
                            || lookups.stream().anyMatch(role -> role.missing() == Missing.REJECT));
        }

        /** The natural key of a member's parent, in columns of its own. Empty without a {@link Hierarchy}. */
        public List<Column> parent() {
            return Lists.filter(table.columns(), column -> Hierarchy.isParentColumn(column.name()));
        }

        /** The columns that its {@link Hierarchy} fills, and that its own load leaves alone. */
        public List<Column> ofHierarchy() {
            return parent().isEmpty() ? List.of() : List.of(Hierarchy.PARENT_KEY, Hierarchy.DEPTH);
        }

        /** The natural key as its input gives it. */
        public List<Formula> key() {
            return junk ? columns : pipeline.key().subList(0, table.naturalKey().size());
        }

        @Override
        public List<Column> naturalKey() {
            return Lists.map(key(), Formula::column);
        }
    }

    /**
     * A member for each day. A side without a bound grows by whole years, as far as its limit.
     *
     * @param own the model's columns, as expressions over those that every such calendar has
     */
    record Calendar(
            Table table,
            DimensionModel.Days days,
            Optional<Holidays> holidays,
            Map<String, Expression> own,
            List<Check> checks)
            implements Dimension {
        public static final LocalDate EARLIEST = LocalDate.of(1900, 1, 1);
        public static final LocalDate LATEST = LocalDate.of(2100, 12, 31);

        public Optional<LocalDate> from() {
            return days.from();
        }

        public Optional<LocalDate> to() {
            return days.to();
        }

        @Override
        public Optional<String> day() {
            return Optional.of(CalendarColumns.DAY.name());
        }

        /** The first day that it may hold. */
        public LocalDate first() {
            return from().orElse(EARLIEST);
        }

        /** The last day that it may hold. */
        public LocalDate last() {
            return to().orElse(LATEST);
        }

        public boolean grows() {
            return from().isEmpty() || to().isEmpty();
        }

        /** The key, then the columns, as expressions over the day. No day is a holiday until it is marked. */
        public Map<String, Expression> columns() {
            Map<String, Expression> usual = CalendarColumns.of(keyColumn(), days, Input.reference(CalendarColumns.DAY));
            return Maps.concat(usual, ownOver(usual));
        }

        /** The columns that differ on a holiday, given its name. */
        public Map<String, Expression> onHoliday(Expression name) {
            Map<String, Expression> usual = columns();
            Map<String, Expression> marked = new LinkedHashMap<>(usual);
            marked.put(CalendarColumns.IS_HOLIDAY, new Expression.Literal(true, Type.BOOLEAN));
            marked.put(CalendarColumns.HOLIDAY, name);
            marked.putAll(ownOver(marked));
            return Maps.filterKeys(marked, column -> !Maps.get(marked, column).equals(usual.get(column)));
        }

        private Map<String, Expression> ownOver(Map<String, Expression> usual) {
            return Maps.mapValues(
                    own, value -> Expressions.replaceColumns(value, column -> Maps.get(usual, column.column())));
        }
    }

    /** A member for each hour, with the key hh, or for each minute, with the key hhmm. */
    record Clock(Table table, boolean byMinute, List<Check> checks) implements Dimension {}
}
