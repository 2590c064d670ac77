package dev.loadstar.internal.engine;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A workspace in a session's open transaction. */
public final class SessionWorkspace implements Workspace {
    /** The catalogs know loadstar's indexes by this. */
    private static final String INDEX = "loadstar_key_by_";

    private final Session session;
    private final List<String> tables = new ArrayList<>();
    private final Set<String> indexes = new HashSet<>();

    public SessionWorkspace(Session session) {
        this.session = session;
    }

    @Override
    public Dialect dialect() {
        return session.backend().dialect();
    }

    @Override
    public Capabilities capabilities() {
        return session.backend().capabilities();
    }

    @Override
    public String newTable() {
        tables.add(Transaction.WORK + "part" + (tables.size() + 1));
        return tables.get(tables.size() - 1);
    }

    @Override
    public long execute(SqlStatement statement) {
        return session.execute(statement);
    }

    @Override
    public List<List<Long>> numbers(Sql query, int columns) {
        return Lists.map(
                session.query(query, Collections.nCopies(columns, Type.INTEGER)),
                row -> Lists.generate(columns, row::number));
    }

    @Override
    public boolean exists(String table) {
        return session.relations().contains(table);
    }

    @Override
    public List<Sql> pieces(String table) {
        return session.call(open -> session.transaction().pieces(table));
    }

    @Override
    public long update(SqlStatement update, Sql condition) {
        return session.call(open -> session.transaction().update(update, condition));
    }

    @Override
    public void delete(String table, Sql condition) {
        session.run(open -> session.transaction().delete(table, Optional.of(condition)));
    }

    @Override
    public void index(String table, List<Column> columns) {
        String name = INDEX
                + Fingerprint.of(Json.write(List.of(table, Lists.map(columns, Column::name))))
                        .substring(0, 16);
        if (!dialect().findsRowsByIndex()
                || !indexes.add(name)
                || session.call(open -> session.warehouse().catalog(open).hasIndex(table, name))) {
            return;
        }
        Sql create = Sql.of("create index {name} on {table} ({parts})")
                .with("name", Sql.name(name))
                .with("table", Sql.table(table))
                .with("parts", dialect().indexParts(columns));
        session.run(open -> session.transaction().index(SqlStatement.index(create)));
    }

    /** Drops the work tables. After a failure, the rollback does that. */
    public void end() {
        tables.forEach(table -> session.execute(SqlStatement.dropTable(table)));
        tables.clear();
    }
}
