package dev.loadstar.backend.postgres;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dependent;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * PostgreSQL refuses to retype a column under a view, and drops an index with its column without a word. Whatever uses
 * other columns stays in place. So does a materialized view, which would be filled while the facts are empty.
 */
record PostgresCatalog(Connection connection) implements EngineCatalog {
    private static final String COLUMNS = """
            with recursive changing as (
                select a.attrelid, a.attnum, t.dropped
                from unnest(cast(? as text[]), cast(? as text[]), cast(? as boolean[])) t(name, col, dropped)
                join pg_attribute a on a.attrelid = to_regclass(quote_ident(t.name)) and a.attname = t.col)
            """;

    private static final String INDEXES = COLUMNS + """
            select distinct cast(cast(i.indexrelid as regclass) as text),
                replace(pg_get_indexdef(i.indexrelid), ' ON ONLY ', ' ON ')
            from changing c
            join pg_depend d on d.refobjid = c.attrelid and d.refobjsubid = c.attnum and d.classid = cast('pg_class' as regclass)
            join pg_index i on i.indexrelid = d.objid
            join pg_class named on named.oid = i.indexrelid
            where not c.dropped and named.relname !~ '^loadstar_key_'""";

    /** loadstar's indexes for finding rows. One on a text would stop a change of that column's type. */
    private static final String FINDERS = COLUMNS + """
        select distinct cast(cast(named.oid as regclass) as text)
        from changing c
        join pg_depend d on d.refobjid = c.attrelid and d.refobjsubid = c.attnum and d.classid = cast('pg_class' as regclass)
        join pg_class named on named.oid = d.objid
        where not c.dropped and named.relname ~ '^loadstar_key_by_'""";

    private static final String REACHED = COLUMNS + """
            , reads as (
                select r.ev_class as reader, v.relkind, d.refobjid, d.refobjsubid
                from pg_depend d join pg_rewrite r on r.oid = d.objid and d.classid = cast('pg_rewrite' as regclass)
                join pg_class v on v.oid = r.ev_class and v.relkind in ('v', 'm')
                where d.refclassid = cast('pg_class' as regclass) and d.refobjid <> r.ev_class),
            reached(reader, relkind, depth) as (
                select reader, relkind, 1 from reads join changing c on refobjid = c.attrelid and (refobjsubid = c.attnum or c.dropped)
                union
                select reads.reader, reads.relkind, depth + 1 from reads join reached on refobjid = reached.reader where depth < 100)
            """;

    private static final String VIEWS = REACHED + """
            select cast(cast(reader as regclass) as text) from reached where relkind = 'v' group by reader order by max(depth), 1""";

    private static final String DIRECT_VIEWS = REACHED
            + "select distinct 'view ' || cast(reader as regclass) from reached where relkind = 'v' and depth = 1 order by 1";

    private static final String MATERIALIZED_VIEWS = REACHED
            + "select distinct 'materialized view ' || cast(reader as regclass) from reached where relkind = 'm' order by 1";

    /** A new view gets the default privileges, which are taken away again before it gets those that it had. */
    private static final String RESTORE = """
            with v as (
              select c.*, cast(cast(c.oid as regclass) as text) as name, cast(? as text[]) as lost,
                     case c.relkind when 'v' then 'view ' else 'table ' end as kind
              from pg_class c where c.oid = cast(? as regclass)),
            grants as (
                select '' as col, g.* from v, aclexplode(coalesce(v.relacl, acldefault('r', v.relowner))) g
                union all
                select format('(%I)', a.attname), g.* from v join pg_attribute a on a.attrelid = v.oid and a.attname <> all(lost), aclexplode(a.attacl) g)
            select statement from (
                select 1, format('create view %s %s as %s', name, 'with (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(oid)) from v
                union all
                select 2, format('revoke all on %s from %s', name, case g.grantee when 0 then 'public' else cast(cast(g.grantee as regrole) as text) end)
                from v, pg_default_acl d, aclexplode(d.defaclacl) g where d.defaclobjtype = 'r'
                union all
                select 3, format('grant %s %s on %s to %s %s', privilege_type, col, name,
                    case grantee when 0 then 'public' else cast(cast(grantee as regrole) as text) end,
                    case when is_grantable then 'with grant option' end)
                from v, grants
                union all
                select 4, format('comment on %s is %L', coalesce('column ' || name || '.' || quote_ident(a.attname), kind || name), d.description)
                from v join pg_description d on d.objoid = v.oid and d.classoid = cast('pg_class' as regclass)
                left join pg_attribute a on a.attrelid = v.oid and a.attnum = d.objsubid
                where coalesce(a.attname <> all(lost), true)
                union all
                select 5, pg_get_triggerdef(t.oid) from v join pg_trigger t on t.tgrelid = v.oid and not t.tgisinternal
                union all
                select 5, pg_get_ruledef(r.oid) from v join pg_rewrite r on r.ev_class = v.oid and r.rulename <> '_RETURN'
                union all
                select 6, format('alter %s owner to %s', kind || name, cast(relowner as regrole)) from v
            ) steps(step, statement) order by step""";

    @Override
    public Optional<String> viewDefinition(String view) throws SQLException {
        String query = "select pg_get_viewdef(c.oid) " + PostgresWarehouse.RELATIONS
                + " and c.relkind = 'v' and c.relname = ?";
        return Statements.texts(connection, query, view).stream().findFirst();
    }

    @Override
    public Optional<String> fileReader(String query) throws SQLException {
        return FileReaders.in(connection, query);
    }

    @Override
    public boolean hasIndex(String table, String index) throws SQLException {
        return Statements.any(
                connection,
                "select 1 from pg_index where indexrelid = to_regclass(?) and indrelid = to_regclass(?)",
                Sql.quote(index),
                Sql.quote(table));
    }

    @Override
    public List<Dependent> dependents(List<Reshaping> tables) throws SQLException {
        String[] columns = arrays(tables, Reshaping::columns);
        List<Dependent> found = new ArrayList<>();
        for (List<String> index : Statements.rows(connection, INDEXES, columns)) {
            found.add(new Dependent(
                    "index " + index.get(0), List.of("drop index " + index.get(0)), List.of(index.get(1))));
        }
        for (String index : Statements.texts(connection, FINDERS, columns)) {
            found.add(new Dependent("index " + index, List.of("drop index " + index), List.of()));
        }
        for (String view : Statements.texts(connection, VIEWS, columns)) {
            found.add(new Dependent(
                    "view " + view, List.of("drop view " + view), Statements.texts(connection, RESTORE, "{}", view)));
        }
        return found;
    }

    @Override
    public List<String> privileges(Reshaping relation) throws SQLException {
        String lost = connection
                .createArrayOf("text", relation.lost().toArray(String[]::new))
                .toString();
        // The first statement would create it as it was.
        return Statements.texts(connection, RESTORE, lost, Sql.quote(relation.table())).stream()
                .skip(1)
                .toList();
    }

    @Override
    public List<String> obstacles(List<Reshaping> tables) throws SQLException {
        String[] lost = arrays(tables, Reshaping::lost);
        List<String> found = new ArrayList<>();
        Statements.texts(connection, INDEXES, lost).forEach(index -> found.add("index " + index));
        found.addAll(Statements.texts(connection, DIRECT_VIEWS, lost));
        found.addAll(Statements.texts(connection, MATERIALIZED_VIEWS, arrays(tables, Reshaping::columns)));
        return found;
    }

    /** The parameters of {@link #COLUMNS}: three arrays' literals, with an element for each of some columns. */
    private String[] arrays(List<Reshaping> tables, Function<Reshaping, List<String>> columns) throws SQLException {
        List<List<String>> rows = tables.stream()
                .flatMap(table -> columns.apply(table).stream()
                        .map(column -> List.of(table.table(), column, Boolean.toString(table.dropped()))))
                .toList();
        String[] arrays = new String[3];
        for (int i = 0; i < arrays.length; i++) {
            int place = i;
            arrays[i] = connection
                    .createArrayOf(
                            "text", rows.stream().map(row -> row.get(place)).toArray(String[]::new))
                    .toString();
        }
        return arrays;
    }
}
