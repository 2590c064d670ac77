-- The plans of shop.yaml in the default dialect.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" integer not null,
    "id" text,
    "city" text,
    "valid_from" timestamp,
    "valid_to" timestamp,
    "is_current" boolean,
    "is_inferred" boolean,
    primary key ("customer_key"),
    constraint "loadstar_key_796463f964d81917" unique ("id", "valid_from"));
create table "dim_date" ("date_key" integer not null,
    "date" date,
    "year" integer,
    "quarter" integer,
    "month" integer,
    "month_name" text,
    "year_month" text,
    "day" integer,
    "weekday" text,
    "weekday_number" integer,
    "iso_year" integer,
    "iso_week" integer,
    "is_weekend" boolean,
    "week_start" date,
    "year_quarter" text,
    primary key ("date_key"),
    constraint "loadstar_key_7b3813e20c53b63b" unique ("date"));
create table "fact_sale" ("customer_key" integer not null,
    "date_key" integer not null,
    "id" integer,
    "amount" decimal(8,2),
    "_batch" integer,
    "_run" integer,
    foreign key ("customer_key") references "dim_customer" ("customer_key"),
    foreign key ("date_key") references "dim_date" ("date_key"));
create unique index "loadstar_key_f99daa4ee26dc42c" on "fact_sale" ("id");
create table "fact_basket" ("order_id" integer,
    "lines" integer,
    "total" decimal(38,2),
    "_batch" integer,
    "_run" integer);
create view "sale_flat" as
  select "loadstar_fact"."customer_key" as "customer_key",
    "loadstar_fact"."date_key" as "date_key",
    "loadstar_fact"."id" as "id",
    "loadstar_fact"."amount" as "amount",
    "d1"."id" as "customer_id",
    "d1"."city" as "customer_city",
    "d1"."valid_from" as "customer_valid_from",
    "d1"."valid_to" as "customer_valid_to",
    "d1"."is_current" as "customer_is_current",
    "d1"."is_inferred" as "customer_is_inferred",
    "d2"."date" as "date_date",
    "d2"."year" as "date_year",
    "d2"."quarter" as "date_quarter",
    "d2"."month" as "date_month",
    "d2"."month_name" as "date_month_name",
    "d2"."year_month" as "date_year_month",
    "d2"."day" as "date_day",
    "d2"."weekday" as "date_weekday",
    "d2"."weekday_number" as "date_weekday_number",
    "d2"."iso_year" as "date_iso_year",
    "d2"."iso_week" as "date_iso_week",
    "d2"."is_weekend" as "date_is_weekend",
    "d2"."week_start" as "date_week_start",
    "d2"."year_quarter" as "date_year_quarter"
  from "fact_sale" "loadstar_fact"
  left join "dim_customer" "d1" on "d1"."customer_key" = "loadstar_fact"."customer_key"
  left join "dim_date" "d2" on "d2"."date_key" = "loadstar_fact"."date_key";
create view "basket_flat" as
  select "loadstar_fact"."order_id" as "order_id", "loadstar_fact"."lines" as "lines", "loadstar_fact"."total" as "total"
  from "fact_basket" "loadstar_fact";

-- first build: load dim_customer
update "dim_customer"
  set "valid_from" = 0001-01-01 00:00:00
  where "valid_from" is null and "customer_key" <> -1;
update "dim_customer"
  set "valid_to" = 9999-12-31 00:00:00
  where "valid_to" is null and "customer_key" <> -1;
update "dim_customer"
  set "is_current" = true
  where "is_current" is null and "customer_key" <> -1;
update "dim_customer"
  set "is_inferred" = false
  where "is_inferred" is null and "customer_key" <> -1;
create temporary table "loadstar_work_4_repeated" as
  select "t"."_k1" as "_k1", "t"."_k2" as "_k2", count(*) as _copies
  from (select "s"."id" as "_k1", case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) as "_k2"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  where 1 = 1) t
  group by "t"."_k1", "t"."_k2"
  having count(*) > 1;
create temporary table "loadstar_work_4_versions" as
  select g.*,
    row_number() over (partition by "g"."_k1", "g"."_k2" order by g._latest desc nulls last, g._position desc) as _rank,
    rank() over (partition by "g"."_k1", "g"."_k2" order by g._latest desc nulls last) as _tier
  from (select "t"."_k1", "t"."_k2", "t"."_v1", "t"."_latest", count(*) as _copies, max(t._position) as _position
  from (select "s"."id" as "_k1", case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) as "_k2", "s"."city" as "_v1", 0 as "_latest", "s"."_position"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")))
  where 1 = 1) t
  group by "t"."_k1", "t"."_k2", "t"."_v1", "t"."_latest") g;
select 10;
select t.verdict, count(*)
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp(" ... #1b211b4d
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed"))) and w._rank = 1) t
  where t.verdict <> 0
  group by t.verdict;
select count(*)
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  where 1 = 1 and (("s"."id" is null or case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) is null));
create temporary table "loadstar_work_4_rejected" as
  select "s"."_file" as "file",
    'the key (id, latest) is NULL' as "detail",
    "s"."_row" as "row",
    (('{"id":' || (coalesce(json("s"."id"), 'null') || ',"city":')) || ((coalesce(json("s"."city"), 'null') || ',"changed":') || (coalesce(json(strict_text("s"."changed")), 'null') || '}'))) as "values"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed"))) and w._rank = 1
  where 1 = 1 and (("s"."id" is null or case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) is null));
select count(*)
  from "loadstar_work_4_rejected";
select count(*)
  from (select 1 as n
  from "loadstar_rejects"
  where "table" = 'dim_customer' and run < 1 and "values" in (select "f"."values"
  from "loadstar_work_4_rejected" f) limit 1) counted;
delete from "loadstar_rejects"
  where "table" = 'dim_customer' and run < 1 and "values" in (select "f"."values"
  from "loadstar_work_4_rejected" f);
insert into "loadstar_rejects" ("run", "table", "reason", "file", "detail", "row", "values")
  select 1, 'dim_customer', 'null_key', "f"."file", "f"."detail", "f"."row", "f"."values"
  from "loadstar_work_4_rejected" f;
drop table "loadstar_work_4_rejected";
select sum(d._copies)
  from (select v.*
  from "loadstar_work_4_versions" v
  join "loadstar_work_4_versions" w on ("v"."_k1" = "w"."_k1" and "v"."_k2" = "w"."_k2") and w._rank = 1
  where v._rank > 1 and "v"."_v1" is distinct from "w"."_v1") d;
create temporary view "loadstar_work_4_members" as
  select "s"."id" as "id",
    "s"."city" as "city",
    false as "is_inferred",
    case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) as "_at",
    1 as _copies
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_customers" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  where not (("s"."id" is null or case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) is null));
drop view "loadstar_work_4_members";
... 10 #ce1b3822
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) is null)));
select count(*), sum(t._copies)
  from "loadstar_work_4_members" t;
insert into "dim_customer" ("customer_key", "id", "city", "valid_from", "valid_to", "is_current", "is_inferred")
  select -1, NULL, '(unknown)', NULL, NULL, NULL, NULL
  from (select 1 as n) once
  where not exists (select 1
  from "dim_customer" d
  where "d"."customer_key" = -1);
create temporary table "loadstar_work_4_observed" as
  select "m"."id", "m"."city", m._at, 1 as _priority, 1 as _derived
  from "loadstar_work_4_members" m;
create temporary table "loadstar_work_4_affected" as
  select "t"."id", max(t._priority) as _gathered
  from (select "o"."id", o._priority
  from "loadstar_work_4_observed" o) t
  group by "t"."id";
create temporary table "loadstar_work_4_timeline" as
  select t.*,
    cast(sum(t._starts) over (partition by "t"."id" order by "t"."_at" rows unbounded preceding) as bigint) as _version
  from (select "t"."id" as "id", "t"."city" as "city", "t"."_at" as "_at", "t"."_derived" as "_derived", case when lag(t._at) over (partition by "t"."id" order by "t"."_at") is null or lag("t"."city") over (partition by "t"."id" order by "t"."_at") is distinct from "t"."city" then 1 else 0 end as _starts
  from (select *
  from (select t.*, row_number() over (partition by "t"."id", "t"."_at" order by t._priority, t._derived desc) as _choice
  from (select *
  from "loadstar_work_4_observed"
  union all select "d"."id", "d"."city", coalesce(l.moment, d.valid_from), 2, coalesce(l.derived, 0)
  from "loadstar_work_4_affected" a
  join "dim_customer" d on "d"."id" = "a"."id"
  left join "loadstar_observations" l on l."table" = 'dim_customer' and l.version = "d"."customer_key"
  where not "d"."is_inferred" and case when l.moment is null then a._gathered = 0 else a._gathered = 0 or l.derived <> 1 end) t) t
  where t._choice = 1) t) t;
create temporary table "loadstar_work_4_tiles" as
  select v.*,
    coalesce(v._old, 0 + cast(sum(case when v._old is null then 1 else 0 end) over (order by "v"."id", v._from rows unbounded preceding) as bigint)) as _key
  from (select x.*, "d"."customer_key" as _old, case when d.valid_from <> x._from or d.valid_to <> x._to then 1 else 0 end as _moved, row_number() over (partition by "x"."id", x._version order by d.valid_from) as _choice
  from (select t.*, case when t._version = 1 then 0001-01-01 00:00:00 else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), 9999-12-31 00:00:00) as _to
  from (select t.*, t._at as _start
  from "loadstar_work_4_timeline" t
  where t._starts = 1) t) x
  left join "dim_customer" d on "d"."id" = "x"."id" and d.valid_from >= x._from and d.valid_from < x._to) v
  where v._choice = 1;
update "dim_customer"
  set valid_to = valid_from, is_current = false
  where "customer_key" in (select "d"."customer_key"
  from "loadstar_work_4_affected" a
  join "dim_customer" d on "d"."id" = "a"."id" except
  select v._key
  from "loadstar_work_4_tiles" v);
select (select count(*)
  from "loadstar_work_4_tiles" v
  where v._moved = 1) + (select count(*)
  from "loadstar_work_4_affected" a
  join "dim_customer" d on "d"."id" = "a"."id"
  where d.valid_from = d.valid_to);
update "dim_customer" as d
  set "city" = "v"."city", "valid_from" = v._from, "is_inferred" = false
  from "loadstar_work_4_tiles" v
  where "d"."customer_key" = v._old and ("d"."city" is distinct from "v"."city" or ("d"."valid_from" is distinct from v._from or "d"."is_inferred" is distinct from false));
update "dim_customer" as d
  set "valid_to" = v._to, "is_current" = (v._to = 9999-12-31 00:00:00)
  from "loadstar_work_4_tiles" v
  where "d"."customer_key" = v._old and ("d"."valid_to" is distinct from v._to or "d"."is_current" is distinct from (v._to = 9999-12-31 00:00:00));
insert into "dim_customer" ("city", "valid_from", "valid_to", "is_current", "is_inferred", "customer_key", "id")
  select "v"."city", v._from, v._to, (v._to = 9999-12-31 00:00:00), false, v._key, "v"."id"
  from "loadstar_work_4_tiles" v
  where v._old is null;
delete from "loadstar_observations"
  where "table" = 'dim_customer' and version in (select "d"."customer_key"
  from "loadstar_work_4_affected" a
  join "dim_customer" d on "d"."id" = "a"."id");
insert into "loadstar_observations" ("table", "version", "moment", "derived", "repeat_end")
  select 'dim_customer', v._key, t._at, t._derived, NULL
  from "loadstar_work_4_timeline" t
  join "loadstar_work_4_tiles" v on "t"."id" = "v"."id" and t._version = v._version;
select count(*)
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), 0001-01-01 00:00:00) as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), 9999-12-31 00:00:00) as _after
  from "loadstar_work_4_affected" a
  join "dim_customer" d on "d"."id" = "a"."id"
  where d.valid_from <> d.valid_to) t
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = 9999-12-31 00:00:00);
drop table "loadstar_work_4_observed";
drop table "loadstar_work_4_affected";
drop table "loadstar_work_4_timeline";
drop table "loadstar_work_4_tiles";
drop view "loadstar_work_4_members";
select count(*), max("s"."customer_key"), count(case when 1 = 0 then 1 end)
  from (select *
  from "dim_customer" t
  where "t"."customer_key" <> -1) "s";
drop table "loadstar_work_4_repeated";
drop table "loadstar_work_4_versions";

-- first build: load dim_date
delete from "dim_date"
  where not ("date" between 1900-01-01 and 2100-12-31);
update "dim_date" as d
  set "year" = extract_year("s"."date"),
    "quarter" = extract_quarter("s"."date"),
    "month" = extract_month("s"."date"),
    "month_name" = split_part('January February March April May June July August September October November Dec...', ' ', extract_month("s"."date")),
    "year_month" = substr(strict_text("s"."date"), 1, 7),
    "day" = extract_day("s"."date"),
    "weekday" = split_part('Monday Tuesday Wednesday Thursday Friday Saturday Sunday', ' ', extract_isodow("s"."date")),
    "weekday_number" = extract_isodow("s"."date"),
    "iso_year" = extract_isoyear("s"."date"),
    "iso_week" = extract_week("s"."date"),
    "is_weekend" = greater_or_equal(extract_isodow("s"."date"), 6),
    "week_start" = add_day(negate(remainder(add(extract_isodow("s"."date"), 6), 7)), "s"."date"),
    "year_quarter" = concatenate(substr(strict_text("s"."date"), 1, 4), '-Q', strict_text(extract_quarter("s"."date")))
  from (select "s"."date"
  from "dim_date" "s") "s"
  where "d"."date" = "s"."date";
insert into "dim_date" ("date_key", "date", "year", "quarter", "month", "month_name", "year_month", "day", "weekday", "weekday_number", "iso_year", "iso_week", "is_weekend", "week_start", "year_quarter")
  select -1,
    NULL,
    NULL,
    NULL,
    NULL,
    '(unknown)',
... 8 #1e25e1f6
    '(unknown)'
  from (select 1 as n) once
  where not exists (select 1
  from "dim_date" d
  where "d"."date_key" = -1);
create temporary table "loadstar_work_5_span" as
  select make_date(extract_year("e"."earliest"), 1, 1) as first_day,
    difference_day(make_date(extract_year("e"."earliest"), 1, 1), make_date(extract_year("e"."newest"), 12, 31)) as days
  from (select min(t.day) as earliest, max(t.day) as newest
  from (select "d"."date" as day
  from "dim_date" d) t
  where t.day between 1900-01-01 and 2100-12-31) e
  where difference_day(make_date(extract_year("e"."earliest"), 1, 1), make_date(extract_year("e"."newest"), 12, 31)) + 1 <> (select count(*)
  from (select "d"."date" as day
  from "dim_date" d) t
  where t.day between 1900-01-01 and 2100-12-31);
select count(*)
  from "loadstar_work_5_span";
insert into "dim_date" ("date_key", "date", "year", "quarter", "month", "month_name", "year_month", "day", "weekday", "weekday_number", "iso_year", "iso_week", "is_weekend", "week_start", "year_quarter")
  select add(add(multiply(extract_year("s"."date"), 10000), multiply(extract_month("s"."date"), 100)), extract_day("s"."date")),
    "s"."date",
    extract_year("s"."date"),
    extract_quarter("s"."date"),
    extract_month("s"."date"),
    split_part('January February March April May June July August September October November Dec...', ' ', extract_month("s"."date")),
    substr(strict_text("s"."date"), 1, 7),
    extract_day("s"."date"),
    split_part('Monday Tuesday Wednesday Thursday Friday Saturday Sunday', ' ', extract_isodow("s"."date")),
    extract_isodow("s"."date"),
    extract_isoyear("s"."date"),
    extract_week("s"."date"),
    greater_or_equal(extract_isodow("s"."date"), 6),
    add_day(negate(remainder(add(extract_isodow("s"."date"), 6), 7)), "s"."date"),
    concatenate(substr(strict_text("s"."date"), 1, 4), '-Q', strict_text(extract_quarter("s"."date")))
  from (select add_day(least("numbers"."n", "span"."days"), "span"."first_day") as "date"
  from "loadstar_work_5_span" span
  cross join (select cast("digit1".n * 1 + "digit10".n * 10 + "digit100".n * 100 + "digit1000".n * 1000 + "digit10000".n * 10000 as bigint) as n
  from (select 0 as n
  union all select 1
  union all select 2
  union all select 3
  union all select 4
  union all select 5
  union all select 6
  union all select 7
  union all select 8
  union all select 9) "digit1"
  cross join (select 0 as n
... 8 #57a0d8ce
  union all select 9) "digit10"
... 9 #a7c803c6
  union all select 9) "digit100"
... 9 #a7c803c6
  union all select 9) "digit1000"
... 9 #a7c803c6
  union all select 9) "digit10000") numbers
  where numbers.n <= span.days) s
  left join "dim_date" d on d."date" = s."date"
  where d."date" is null;
drop table "loadstar_work_5_span";

-- first build: load fact_sale
select count(*)
  from (select b.staged, t.present
  from (select cast(coalesce(sum(s."rows"), 0) as bigint) as staged
  from "loadstar_batches" s
  where s.source = 'orders') b
  cross join (select count(*) as present
  from "stg_orders" r) t
  where b.staged <> t.present) counted;
create temporary table "loadstar_work_6_join1" as
  select "j_orders"."id" as "_k1",
    "j_orders"."customer" as "customer",
    "j_orders"."placed" as "placed",
    "j_orders"."_position" as "_found"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_orders" t
  left join "loadstar_batches" b on b.batch = t._batch) "j_orders"
  where 1 = 1;
select sum(o._copies)
  from (select "t"."_k1" as "_k1", count(*) as _copies
  from "loadstar_work_6_join1" t
  where not ("t"."_k1" is null)
  group by "t"."_k1"
  having count(*) > 1) o;
create temporary table "loadstar_work_6_repeated" as
  select "t"."_k1" as "_k1", count(*) as _copies
  from (select "s"."id" as "_k1"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  where not (("j_orders"."_found" is null and not ("s"."order_id" is null)))) t
  group by "t"."_k1"
  having count(*) > 1;
create temporary table "loadstar_work_6_versions" as
  select g.*,
    row_number() over (partition by "g"."_k1" order by g._latest desc nulls last, g._position desc) as _rank,
    rank() over (partition by "g"."_k1" order by g._latest desc nulls last) as _tier
  from (select "t"."_k1", "t"."_v1", "t"."_v2", "t"."_v3", "t"."_v4", "t"."_v5", "t"."_latest", count(*) as _copies, max(t._position) as _position
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case(is_null(strict_timestamp("j_orders"."placed")), 9999-12-30 23:59:59.999999, greater(strict_timestamp("j_orders"."placed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("j_orders"."placed")) as "_v2",  ... #cf97d064
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  join "loadstar_work_6_repeated" r on "r"."_k1" = "s"."id"
  where not (("j_orders"."_found" is null and not ("s"."order_id" is null)))) t
  group by "t"."_k1", "t"."_v1", "t"."_v2", "t"."_v3", "t"."_v4", "t"."_v5", "t"."_latest") g;
select 10;
select t.verdict, count(*)
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(greater("s"."amount", 0.00), false) then 3 when "s"."id" is null then 4 else 0 end as verdict
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  left join "loadstar_work_6_versions" w on "w"."_k1" = "s"."id" and w._rank = 1) t
  where t.verdict <> 0
  group by t.verdict;
select sum(o._copies)
  from (select "t"."_k1", count(*) as _copies
  from (select "s"."order_id" as "_k1"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  where 1 = 1 and ("j_orders"."_found" is null and not ("s"."order_id" is null))) t
  group by "t"."_k1") o;
select count(*)
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and greater("s"."amount", 0.00)) and ("s"."id" is null);
select sum(v._copies)
  from "loadstar_work_6_versions" v
  join (select *
  from "loadstar_work_6_versions" v
  where v._rank = 2 and v._tier = 1) c on "v"."_k1" = "c"."_k1"
  where v._tier = 1;
create temporary table "loadstar_work_6_span" as
  select make_date(extract_year("e"."earliest"), 1, 1) as first_day,
    difference_day(make_date(extract_year("e"."earliest"), 1, 1), make_date(extract_year("e"."newest"), 12, 31)) as days
  from (select min(t.day) as earliest, max(t.day) as newest
  from (select "d"."date" as day
  from "dim_date" d
  union all select "j_orders"."placed" as day
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  left join "loadstar_work_6_versions" w on "w"."_k1" = "s"."id" and w._rank = 1
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (greater("s"."amount", 0.00) and not ("s"."id" is null)))) t
... 6 #5abc300e
  from "loadstar_work_6_span";
... 17 #70f194ee
  from "loadstar_work_6_span" span
... 54 #261e6a76
drop table "loadstar_work_6_span";
insert into "dim_customer" ("customer_key", "id", "city", "valid_from", "valid_to", "is_current", "is_inferred")
  select (select case when max("d"."customer_key") > 0 then max("d"."customer_key") else 0 end
  from "dim_customer" d) + row_number() over (order by "o"."_k1"),
    "o"."_k1",
    NULL,
    0001-01-01 00:00:00,
    9999-12-31 00:00:00,
    true,
    true
  from (select "t"."_k1", count(*) as _copies
  from (select "j_orders"."customer" as "_k1"
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "stg_lines" t
  left join "loadstar_batches" b on b.batch = t._batch) "s"
  left join "loadstar_work_6_join1" "j_orders" on "j_orders"."_k1" = "s"."order_id"
  left join "loadstar_work_6_versions" w on "w"."_k1" = "s"."id" and w._rank = 1
  left join "dim_customer" "d1" on ("d1"."id" = "j_orders"."customer" and "d1"."valid_from" <= case(is_null(strict_timestamp("j_orders"."placed")), 9999-12-30 23:59:59.999999, greater(strict_timestamp("j_orders"."placed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("j_ ... #3e012fa8
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (greater("s"."amount", 0.00) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null)) and not ("j_orde ... #f7a2af48
  group by "t"."_k1") o;
insert into "fact_sale" ("customer_key", "date_key", "id", "amount", "_batch", "_run")
  select coalesce("d1"."customer_key", -1) as "customer_key",
    coalesce("d2"."date_key", -1) as "date_key",
    "s"."id" as "id",
    "s"."amount" as "amount",
    "s"."_batch" as "_batch",
    1 as "_run"
... 6 #312eaf99
  left join "dim_date" "d2" on "d2"."date" = "j_orders"."placed"
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (greater("s"."amount", 0.00) and not ("s"."id" is null))) and case when ("d1"."customer_key" is null and not ("j_orders"."customer" is null)) then f ... #3c4ce463
select sum(o._copies)
  from (select "t"."_k1", count(*) as _copies
  from (select "j_orders"."placed" as "_k1"
... 7 #8e376d8c
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (greater("s"."amount", 0.00) and not ("s"."id" is null))) and ("d2"."date_key" is null and not ("j_orders"."placed" is null))) t
... 11 #1a76cdff
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (greater("s"."amount", 0.00) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null))) t
  group by "t"."_k1") o;
create temporary table "loadstar_work_6_unfound" as
  select "t"."_k1", count(*) as _copies
... 9 #67dd48c9
  group by "t"."_k1";
... 13 #79b4121e
  from "loadstar_work_6_unfound" o
  join (select replace(replace(replace(lower("d"."id"), ' ', ''), '\x09', ''), ' ', '') as "_f1", coalesce(min(case when not d.is_inferred then "d"."customer_key" end), min("d"."customer_key")) as _member
  from "dim_customer" d
  where "d"."customer_key" <> -1
  group by 1) n on "n"."_f1" = replace(replace(replace(lower("o"."_k1"), ' ', ''), '\x09', ''), ' ', '')
  join "dim_customer" d on "d"."customer_key" = n._member;
drop table "loadstar_work_6_unfound";
select (select count(*)
  from "fact_sale" "s"), 0, count(case when ("s"."customer_key" not in (select "d"."customer_key"
  from "dim_customer" d) or "s"."date_key" not in (select "d"."date_key"
  from "dim_date" d)) then 1 end),
    count(case when "s"."customer_key" = -1 then 1 end),
    count(case when "s"."date_key" = -1 then 1 end)
  from "fact_sale" "s"
  where ((("s"."customer_key" not in (select "d"."customer_key"
  from "dim_customer" d) or "s"."date_key" not in (select "d"."date_key"
  from "dim_date" d))) or (("s"."customer_key" = -1) or ("s"."date_key" = -1)));
drop table "loadstar_work_6_join1";
drop table "loadstar_work_6_repeated";
drop table "loadstar_work_6_versions";

-- first build: check fact_sale
select count(*)
  from "fact_sale" "s"
  where not less("s"."amount", 1000.00);

-- first build: load fact_basket
select 10;
create temporary table "loadstar_work_7_groups" as
  select "q_2"."_g1" as "_g1",
    "q_2"."_g2" as "_g2",
    "q_2"."_g3" as "_g3",
    "q_2"."_batch" as "_batch",
    "q_2"."_copies" as "_copies"
  from (select "q"."order_id" as "_g1", count() as "_g2", sum("q"."amount") as "_g3", max("q"."_batch") as "_batch", count() as "_copies"
  from (select "s"."order_id" as "order_id", "s"."amount" as "amount", "s"."_batch" as "_batch"
  from "stg_lines" "s"
  where 1 = 1) "q"
  group by 1) "q_2";
select count(*), sum(t._copies)
  from "loadstar_work_7_groups" t;
insert into "fact_basket" ("order_id", "lines", "total", "_batch", "_run")
  select "g"."_g1" as "order_id", "g"."_g2" as "lines", "g"."_g3" as "total", "g"."_batch" as "_batch", 1 as "_run"
  from "loadstar_work_7_groups" "g"
  where 1 = 1;
select (select count(*)
  from "fact_basket" "s"), 0, count(case when 1 = 0 then 1 end)
  from "fact_basket" "s"
  where (1 = 0);
drop table "loadstar_work_7_groups";

-- first build: check dim_customer
delete from "dim_customer"
  where valid_from = valid_to;
... 6 #ab3c55cb
  where d.is_inferred;
select count(*)
  from "dim_customer" i
  join (select replace(replace(replace(lower("d"."id"), ' ', ''), '\x09', ''), ' ', '') as "_f1", coalesce(min(case when not d.is_inferred then "d"."customer_key" end), min("d"."customer_key")) as _member
  from "dim_customer" d
  where "d"."customer_key" <> -1
  group by 1) n on "n"."_f1" = replace(replace(replace(lower("i"."id"), ' ', ''), '\x09', ''), ' ', '')
  join "dim_customer" d on "d"."customer_key" = n._member
  where i.is_inferred and "i"."customer_key" <> n._member;

-- first build: check dim_date
select count(*), max("s"."date_key"), count(case when 1 = 0 then 1 end)
  from (select *
  from "dim_date" t
  where "t"."date_key" <> -1) "s";

-- first build: load mart_by_city
create table "mart_by_city" ("customer_city" text, "revenue" decimal(38,2));
delete from "mart_by_city";
insert into "mart_by_city"
  select "q"."_b1" as "customer_city", "q"."_m1" as "revenue"
  from (select "customer"."city" as "_b1", sum("_fact"."amount") as "_m1"
  from "fact_sale" "_fact"
  left join "dim_customer" "customer" on "_fact"."customer_key" = "customer"."customer_key"
  group by 1) "q" order by "q"."_b1" nulls last;

-- new files: load dim_customer
create temporary table "loadstar_work_4_input" as
  select *
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "loadstar_work_4_reached" t
  left join "loadstar_batches" b on b.batch = t._batch) "s";
create temporary table "loadstar_work_4_repeated" as
  select "t"."_k1" as "_k1", "t"."_k2" as "_k2", count(*) as _copies
  from (select "s"."id" as "_k1", case(is_null(strict_timestamp("s"."changed")), 0001-01-01 00:00:00, greater(strict_timestamp("s"."changed"), 9999-12-30 23:59:59.999999), 9999-12-30 23:59:59.999999, strict_timestamp("s"."changed")) as "_k2"
  from "loadstar_work_4_input" "s"
... 14 #232ea97e
  from "loadstar_work_4_input" "s";
... 19 #1a05b3d8
create temporary table "loadstar_work_4_rejected_others" as
  select "run", "table", "reason", "file", "detail", "row", "values"
  from (select r.*, row_number() over (partition by "r"."values" order by r.run desc) as _place
  from "loadstar_rejects" r
  where r."table" = 'dim_customer' and run < 2 and "values" in (select "f"."values"
  from "loadstar_work_4_rejected" f) and ("file" in (select "f"."file"
  from "loadstar_work_4_rejected" f) or "file" not in (select "b"."unit"
  from "loadstar_batches" b
  where b.source = 'customers'))) r
  join (select "f"."values" as _entry, count(*) as _copies
  from "loadstar_work_4_rejected" f
  group by 1) n on n._entry = "r"."values"
  where r._place > n._copies;
select count(*)
  from (select 1 as n
  from "loadstar_rejects"
  where "table" = 'dim_customer' and run < 2 and "values" in (select "f"."values"
  from "loadstar_work_4_rejected" f) and ("file" in (select "f"."file"
  from "loadstar_work_4_rejected" f) or "file" not in (select "b"."unit"
  from "loadstar_batches" b
  where b.source = 'customers')) limit 1) counted;
delete from "loadstar_rejects"
  where "table" = 'dim_customer' and run < 2 and "values" in (select "f"."values"
  from "loadstar_work_4_rejected" f) and ("file" in (select "f"."file"
  from "loadstar_work_4_rejected" f) or "file" not in (select "b"."unit"
  from "loadstar_batches" b
  where b.source = 'customers'));
insert into "loadstar_rejects" ("run", "table", "reason", "file", "detail", "row", "values")
  select *
  from "loadstar_work_4_rejected_others";
drop table "loadstar_work_4_rejected_others";
insert into "loadstar_rejects" ("run", "table", "reason", "file", "detail", "row", "values")
  select 2, 'dim_customer', 'null_key', "f"."file", "f"."detail", "f"."row", "f"."values"
... 57 #a321b640
    coalesce(v._old, 10 + cast(sum(case when v._old is null then 1 else 0 end) over (order by "v"."id", v._from rows unbounded preceding) as bigint)) as _key
... 55 #46dbb28f
drop table "loadstar_work_4_input";
drop table "loadstar_work_4_repeated";
drop table "loadstar_work_4_versions";

-- new files: load fact_sale
create temporary table "loadstar_work_6_input" as
  select *
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "loadstar_work_6_reached" t
... 7 #6f02142d
  from "loadstar_work_6_partners1" t
... 11 #8cc00a1a
  from "loadstar_work_6_input" "s"
... 16 #0348b9bf
  from "loadstar_work_6_input" "s";
... 116 #93a3e6e5
  select (select case when max("d"."customer_key") > 10 then max("d"."customer_key") else 10 end
... 15 #405c9894
create temporary table "loadstar_work_6_added" as
  select coalesce("d1"."customer_key", -1) as "customer_key",
    coalesce("d2"."date_key", -1) as "date_key",
    "s"."id" as "id",
    "s"."amount" as "amount",
    "s"."_batch" as "_batch",
    2 as "_run"
... 7 #b4a8e34f
  select "customer_key", "date_key", "id", "amount", "_batch", "_run"
  from "loadstar_work_6_added";
... 48 #c4b5d68c
select count(*),
    0,
    count(case when 1 = 0 then 1 end),
    count(case when "s"."customer_key" = -1 then 1 end),
    count(case when "s"."date_key" = -1 then 1 end)
  from (select "t"."customer_key", "t"."date_key", "t"."id", "t"."amount", "t"."_batch", "t"."_run"
  from "loadstar_work_6_added" t) "s";
drop table "loadstar_work_6_input";
drop table "loadstar_work_6_join1";
drop table "loadstar_work_6_repeated";
drop table "loadstar_work_6_versions";

-- new files: check fact_sale
select count(*)
  from "fact_sale" "s"
  where not less("s"."amount", 1000.00);

-- new files: load fact_basket
create temporary table "loadstar_work_7_input" as
  select *
  from (select t.*, b.unit as _file, b.as_of as _as_of, b.ordinal * 1099511627776 + t._row as _position
  from "loadstar_work_7_reached" t
  left join "loadstar_batches" b on b.batch = t._batch) "s";
select count(*)
  from "loadstar_work_7_input" "s";
... 8 #cdf0440b
  from "loadstar_work_7_input" "s"
  where 1 = 1) "q"
  group by 1) "q_2";
select count(*), sum(t._copies)
  from "loadstar_work_7_groups" t;
create temporary table "loadstar_work_7_added" as
  select "g"."_g1" as "order_id", "g"."_g2" as "lines", "g"."_g3" as "total", "g"."_batch" as "_batch", 2 as "_run"
  from "loadstar_work_7_groups" "g"
  where 1 = 1;
insert into "fact_basket" ("order_id", "lines", "total", "_batch", "_run")
  select "order_id", "lines", "total", "_batch", "_run"
  from "loadstar_work_7_added";
select count(*), 0, count(case when 1 = 0 then 1 end)
  from (select "t"."order_id", "t"."lines", "t"."total", "t"."_batch", "t"."_run"
  from "loadstar_work_7_added" t) "s";
drop table "loadstar_work_7_input";
drop table "loadstar_work_7_groups";

-- new files: check dim_customer

-- new files: check dim_date
select count(*), max("s"."date_key"), count(case when 1 = 0 then 1 end)
  from (select *
  from "dim_date" t
  where "t"."date_key" <> -1) "s";

-- new files: load mart_by_city
... 7 #59d6ea0f
