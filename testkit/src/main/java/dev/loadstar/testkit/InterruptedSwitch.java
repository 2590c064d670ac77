package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * For an engine that publishes by shadow tables: loses the connection before each statement of a switch in turn. No
 * fact may then lack its member, and the next build must arrive at the old star or the new one, and leave nothing else.
 */
public final class InterruptedSwitch {
    private static final String ORPHANS =
            "select count(*) from fact_sale where item_key not in (select item_key from dim_item)";
    private static final String MEMBERS = "select item_key from dim_item order by 1";

    private final Target target;
    private final Set<String> renumbered;
    private final boolean reshapes;
    private int statementsLeft = Integer.MAX_VALUE;

    /**
     * @param renumbers whether the switch is told that the dimension's keys now stand for other members
     * @param reshapes whether the switch also creates a table
     */
    public InterruptedSwitch(Target target, boolean renumbers, boolean reshapes) {
        this.target = target;
        this.renumbered = renumbers ? Set.of(Workbench.DIMENSION.name()) : Set.of();
        this.reshapes = reshapes;
    }

    /** Returns the sums of the facts' keys that a reader saw before the recoveries: 3 in the old star, 30 in the new. */
    public Set<String> check() throws SQLException {
        try (Workbench first = new Workbench(target)) {
            first.createStar().publish(1, 2);
        }
        Set<String> seen = new TreeSet<>();
        for (int statements = 0; ; statements++) {
            boolean committed = publish(statements);
            try (Connection reader = target.warehouse().connect(Warehouse.Access.READ)) {
                assertThat(Statements.texts(reader, ORPHANS))
                        .as("orphans after %d statements", statements)
                        .containsExactly("0");
                seen.addAll(Statements.texts(reader, Workbench.TOTAL));
            }
            try (Workbench next = new Workbench(target)) {
                next.transaction();
                boolean isNew = committed || next.texts(Workbench.TOTAL).equals(List.of("30"));
                assertThat(next.texts(Workbench.TOTAL)).containsExactly(isNew ? "30" : "3");
                assertThat(next.texts(MEMBERS)).isEqualTo(isNew ? List.of("10", "20") : List.of("1", "2"));
                assertThat(target.warehouse().relations(next.connection()))
                        .isEqualTo(
                                isNew && reshapes
                                        ? Set.of("dim_item", "fact_sale", "mart_new")
                                        : Set.of("dim_item", "fact_sale"));
                if (committed) {
                    return seen;
                }
                if (isNew) {
                    next.execute("drop table if exists mart_new");
                    next.endTransaction();
                    next.publish(1, 2);
                }
            }
        }
    }

    /** Stops just after the journal is written, and drops the shadows. The next build must not assume that they were switched in. */
    public void checkWithoutShadows() throws SQLException {
        try (Workbench first = new Workbench(target)) {
            first.createStar().publish(1, 2);
        }
        try (Connection user = target.warehouse().connect(Warehouse.Access.WRITE)) {
            for (int statements = 0; !target.warehouse().relations(user).contains(ShadowEngine.JOURNAL); statements++) {
                assertThat(publish(statements)).isFalse();
            }
            try (Session reader = Session.open(target.backend(), target.warehouse(), Warehouse.Access.READ)) {
                assertThatThrownBy(() -> new Schemas(reader).requireWhole(reader.relations()))
                        .isInstanceOf(Refusals.Busy.class);
            }
            for (String name : target.warehouse().relations(user)) {
                if (name.startsWith(ShadowEngine.TABLE_PREFIX)) {
                    Statements.execute(user, "drop table " + name);
                }
            }
        }
        try (Workbench next = new Workbench(target)) {
            assertThatThrownBy(next::transaction).hasMessageContaining("have been dropped since");
        }
    }

    private boolean publish(int statements) throws SQLException {
        statementsLeft = Integer.MAX_VALUE;
        Connection real = target.warehouse().connect(Warehouse.Access.WRITE);
        try (Workbench build = new Workbench(target, failing(real))) {
            Publication publication = build.transaction()
                    .publish(1, new PublishedTables(List.of(Workbench.DIMENSION, Workbench.FACT), renumbered));
            build.replace(publication, 10, 20);
            if (reshapes) {
                build.transaction()
                        .execute(SqlStatement.of(
                                Verb.CREATE_TABLE, Sql.of("create table {} (n integer)", Sql.table("mart_new"))));
            }
            statementsLeft = statements;
            try {
                publication.commit();
                return true;
            } catch (SQLException e) {
                assertThat(e.getMessage()).contains("the connection is lost");
                return false;
            } finally {
                statementsLeft = Integer.MAX_VALUE;
            }
        }
    }

    private Connection failing(Connection real) {
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                    if (method.getName().matches("createStatement|prepareStatement|commit") && statementsLeft-- <= 0) {
                        throw new SQLException("the connection is lost");
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                });
    }
}
