package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.profile.Profile.ColumnProfile;
import dev.loadstar.profile.Profile.SourceProfile;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures a staged table, a column at a time. Types are tried on distinct values only. */
record ColumnProfiler(Session session) {
    private static final String NUMBER = "not (v like '0_%' and v not like '0.%') and v not like '+%' and ";

    /** From the narrowest type to the widest, each with the condition under which a text fits it. */
    private static final List<Map.Entry<Type, String>> FITS = List.of(
            Map.entry(
                    Type.INTEGER,
                    NUMBER + "v not like '%.%' and lower(v) not like '%e%' and try_cast(v as integer) is not null"),
            Map.entry(
                    Type.decimal(15, 2),
                    NUMBER + "lower(v) not like '%e%' and try_cast(v as decimal(15,2)) is not null"),
            Map.entry(
                    Type.DOUBLE,
                    NUMBER
                            + "(v like '%.%' or length(v) < 16 and lower(v) not like '%e%') and try_cast(v as double) is not null"),
            Map.entry(Type.BOOLEAN, "length(v) > 1 and try_cast(v as boolean) is not null"),
            Map.entry(Type.DATE, "try_cast(v as date) is not null"),
            Map.entry(Type.TIMESTAMP, "try_cast(v as timestamp) is not null"),
            Map.entry(Type.TIME, "try_cast(v as time) is not null"));

    SourceProfile profile(Table staged) {
        long rows = session.number(Sql.of("select count(*) from {}", Sql.table(staged.name())));
        List<ColumnProfile> columns = Lists.map(Staging.dataColumns(staged), column -> profile(staged, column, rows));
        List<String> unique = columns.stream()
                .filter(column -> rows > 0 && column.distinct() == rows)
                .map(ColumnProfile::name)
                .toList();
        return new SourceProfile(TableNames.inModel(staged), rows, columns, unique);
    }

    private ColumnProfile profile(Table staged, Column column, long rows) {
        Map<String, Reference> value = Map.of("v", new Reference("d", "v", column.type()));
        List<Map.Entry<Type, String>> fits = column.type().equals(Type.TEXT) ? FITS : List.of();
        List<Expression> measures = Stream.concat(
                        Stream.of("count(v)", "min(v)", "max(v)"),
                        fits.stream().map(fit -> "count(case when " + fit.getValue() + " then 1 end)"))
                .map(text -> Snippet.compile(text, value))
                .toList();
        Sql cell = Sql.column("t", column.name());
        Sql query = Sql.of("""
                select {measures}, sum(d.copies)
                from (select {cell} as v, count({cell}) as copies from {table} t group by {cell}) d""")
                .with("measures", Lists.map(measures, session.backend().dialect()::render))
                .with("cell", cell)
                .with("table", staged);
        Row found = session.query(
                        query,
                        Stream.concat(measures.stream().map(Expression::type), Stream.of(Type.INTEGER))
                                .toList())
                .get(0);
        long distinct = found.number(0);
        Optional<Type> couldBe = IntStream.range(0, fits.size())
                .filter(i -> distinct > 0 && found.number(3 + i) == distinct)
                .mapToObj(i -> fits.get(i).getKey())
                .findFirst();
        return new ColumnProfile(
                column.name(),
                column.type(),
                couldBe,
                rows - found.number(measures.size()),
                distinct,
                found.values().get(1),
                found.values().get(2));
    }
}
