-- Where the plans differ from core's default.sql.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" INTEGER not null,
    "id" TEXT,
    "city" TEXT,
    "valid_from" TEXT,
    "valid_to" TEXT,
    "is_current" INTEGER,
    "is_inferred" INTEGER,
... 1 #8c31ba2e
    constraint "loadstar_key_796463f964d81917" unique ("id", "valid_from")) strict;
create table "dim_date" ("date_key" INTEGER not null,
    "date" TEXT,
    "year" INTEGER,
    "quarter" INTEGER,
    "month" INTEGER,
    "month_name" TEXT,
    "year_month" TEXT,
    "day" INTEGER,
    "weekday" TEXT,
    "weekday_number" INTEGER,
    "iso_year" INTEGER,
    "iso_week" INTEGER,
    "is_weekend" INTEGER,
    "week_start" TEXT,
    "year_quarter" TEXT,
... 1 #162c4bde
    constraint "loadstar_key_7b3813e20c53b63b" unique ("date")) strict;
create table "fact_sale" ("customer_key" INTEGER not null,
    "date_key" INTEGER not null,
    "id" INTEGER,
    "amount" REAL,
    "_batch" INTEGER,
    "_run" INTEGER,
... 1 #3bb42f3c
    foreign key ("date_key") references "dim_date" ("date_key")) strict;
... 1 #0d30d030
create table "fact_basket" ("order_id" INTEGER, "lines" INTEGER, "total" REAL, "_batch" INTEGER, "_run" INTEGER) strict;
... 31 #6140aabf

-- first build: load dim_customer
... 1 #70acfc62
  set "valid_from" = '0001-01-01 00:00:00'
... 2 #5871becf
  set "valid_to" = '9999-12-31 00:00:00'
... 2 #3d5ea61e
  set "is_current" = cast(1 as integer)
... 2 #2438f158
  set "is_inferred" = cast(0 as integer)
... 3 #694c7b85
  from (select "s"."id" as "_k1", case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end as "_k2"
... 11 #36a9aa8f
  from (select "s"."id" as "_k1", case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end as "_k2", "s"."city" as "_v1", cast(0 as inte ... #4a5874a8
... 3 #407754a7
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end)
... 2 #5603ee1f
select cast(10 as integer);
... 1 #e3d6f3e7
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' els ... #429a0107
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') e ... #3eab9865
... 6 #1aaaf859
  where 1 = 1 and (("s"."id" is null or case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end is null));
... 1 #622c06dd
  select cast("s"."_file" as TEXT) as "file",
... 1 #20851a07
    cast("s"."_row" as INTEGER) as "row",
    cast((('{"id":' || (coalesce(json_quote("s"."id"), 'null') || ',"city":')) || ((coalesce(json_quote("s"."city"), 'null') || ',"changed":') || (coalesce(json_quote("s"."changed"), 'null') || '}'))) as TEXT) as "values"
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end) and w._rank = 1
... 21 #569b5cfa
  select cast("s"."id" as TEXT) as "id",
    cast("s"."city" as TEXT) as "city",
    cast(0 as integer) as "is_inferred",
    cast(case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end as TEXT) as "_at",
... 4 #20ad293e
  where not (("s"."id" is null or case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."changed" || ' 00:00:00') end is null));
... 11 #00547868
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case when (("s"."changed" || ' 00:00:00') is null) then '0001-01-01 00:00:00' when (("s"."changed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("s"."chang ... #9162c6e1
... 3 #d5fb81a4
  select -1, null, '(unknown)', null, null, null, null
... 30 #661d1589
  from (select t.*, case when t._version = 1 then '0001-01-01 00:00:00' else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), '9999-12-31 00:00:00') as _to
... 6 #54fda586
  set valid_to = valid_from, is_current = cast(0 as integer)
... 12 #646b4ccb
  set "city" = "v"."city", "valid_from" = v._from, "is_inferred" = cast(0 as integer)
... 1 #2e3c5311
  where "d"."customer_key" = v._old and ("d"."city" is distinct from "v"."city" or ("d"."valid_from" is distinct from v._from or "d"."is_inferred" is distinct from cast(0 as integer)));
... 1 #c93c2cf4
  set "valid_to" = v._to, "is_current" = (v._to = '9999-12-31 00:00:00')
... 1 #2e3c5311
  where "d"."customer_key" = v._old and ("d"."valid_to" is distinct from v._to or "d"."is_current" is distinct from (v._to = '9999-12-31 00:00:00'));
... 1 #9ee8aa30
  select "v"."city", v._from, v._to, (v._to = '9999-12-31 00:00:00'), cast(0 as integer), v._key, "v"."id"
... 7 #c563f33f
  select 'dim_customer', v._key, t._at, t._derived, null
... 3 #a3ace2b5
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), '0001-01-01 00:00:00') as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), '9999-12-31 00:00:00') as _after
... 3 #8f05fbb0
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = '9999-12-31 00:00:00');
... 11 #6666b005

-- first build: load dim_date
... 1 #4e53ab9c
  where not ("date" between '1900-01-01' and '2100-12-31');
... 1 #caa301c4
  set "year" = cast(substr("s"."date", 1, 4) as integer),
    "quarter" = ((cast(substr("s"."date", 6, 2) as integer) + 2) / 3),
    "month" = cast(substr("s"."date", 6, 2) as integer),
    "month_name" = case when 'January February March April May June July August September October November December' is null or ' ' is null or cast(case when cast(substr("s"."date", 6, 2) as integer) < -1000000000 then -1000000000 when cast(substr("s"."date", 6, 2) as integer) > 1000000000 then 1000 ... #7c7e89d9
    "year_month" = substr("s"."date", (1), (7)),
    "day" = cast(substr("s"."date", 9, 2) as integer),
    "weekday" = case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or cast(case when cast(strftime('%u', substr("s"."date", 1, 10)) as integer) < -1000000000 then -1000000000 when cast(strftime('%u', substr("s"."date", 1, 10)) as integer) > 1000000000 then 10 ... #eaddec37
    "weekday_number" = cast(strftime('%u', substr("s"."date", 1, 10)) as integer),
    "iso_year" = cast(strftime('%G', substr("s"."date", 1, 10)) as integer),
    "iso_week" = cast(strftime('%V', substr("s"."date", 1, 10)) as integer),
    "is_weekend" = (cast(strftime('%u', substr("s"."date", 1, 10)) as integer) >= cast(6 as integer)),
    "week_start" = (select coalesce(case when _v0_bd032d5a.v >= -3660000 and _v0_bd032d5a.v <= 3660000 then case when date("s"."date", (_v0_bd032d5a.v * 1) || ' days') between '0001-01-01' and '9999-12-31' then date("s"."date", (_v0_bd032d5a.v * 1) || ' days') end end, case when _v0_bd032d5a.v is no ... #d3e28b71
  from (select case when typeof((- (case when typeof((cast(strftime('%u', substr("s"."date", 1, 10)) as integer) + cast(6 as integer))) = 'real' then loadstar_fail('integer overflow') else (cast(strftime('%u', substr("s"."date", 1, 10)) as integer) + cast(6 as integer)) end % cast(7 as integer)))) = ... #3b4a18a7
    "year_quarter" = (substr("s"."date", (1), (4)) || ('-Q' || cast(((cast(substr("s"."date", 6, 2) as integer) + 2) / 3) as text)))
... 5 #cc0a878f
    null,
... 18 #844e0ebc
  select coalesce(case when cast(substr("e"."earliest", 1, 4) as integer) between 1 and 9999 and cast(1 as integer) between 1 and 12 and cast(1 as integer) between 1 and 31 then case when cast(1 as integer) <= 28 or cast(substr(date(printf('%04d-%02d-01', cast(substr("e"."earliest", 1, 4) as integer ... #ec5e1c0f
    ((unixepoch(coalesce(case when cast(substr("e"."newest", 1, 4) as integer) between 1 and 9999 and cast(12 as integer) between 1 and 12 and cast(31 as integer) between 1 and 31 then case when cast(31 as integer) <= 28 or cast(substr(date(printf('%04d-%02d-01', cast(substr("e"."newest", 1, 4) as i ... #6bd3c843
... 3 #212a252f
  where t.day between '1900-01-01' and '2100-12-31') e
  where ((unixepoch(coalesce(case when cast(substr("e"."newest", 1, 4) as integer) between 1 and 9999 and cast(12 as integer) between 1 and 12 and cast(31 as integer) between 1 and 31 then case when cast(31 as integer) <= 28 or cast(substr(date(printf('%04d-%02d-01', cast(substr("e"."newest", 1, 4)  ... #b0d71133
... 2 #07120c56
  where t.day between '1900-01-01' and '2100-12-31');
... 3 #b288e882
  select case when typeof((((cast(substr("s"."date", 1, 4) as integer) * cast(10000 as integer)) + (cast(substr("s"."date", 6, 2) as integer) * cast(100 as integer))) + cast(substr("s"."date", 9, 2) as integer))) = 'real' then loadstar_fail('integer overflow') else (((cast(substr("s"."date", 1, 4) a ... #bb6631d6
... 1 #d36bf3dd
    cast(substr("s"."date", 1, 4) as integer),
    ((cast(substr("s"."date", 6, 2) as integer) + 2) / 3),
    cast(substr("s"."date", 6, 2) as integer),
    case when 'January February March April May June July August September October November December' is null or ' ' is null or cast(case when cast(substr("s"."date", 6, 2) as integer) < -1000000000 then -1000000000 when cast(substr("s"."date", 6, 2) as integer) > 1000000000 then 1000000000 else cas ... #d5a4698c
    substr("s"."date", (1), (7)),
    cast(substr("s"."date", 9, 2) as integer),
    case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or cast(case when cast(strftime('%u', substr("s"."date", 1, 10)) as integer) < -1000000000 then -1000000000 when cast(strftime('%u', substr("s"."date", 1, 10)) as integer) > 1000000000 then 1000000000 els ... #d1c36e5e
    cast(strftime('%u', substr("s"."date", 1, 10)) as integer),
    cast(strftime('%G', substr("s"."date", 1, 10)) as integer),
    cast(strftime('%V', substr("s"."date", 1, 10)) as integer),
    (cast(strftime('%u', substr("s"."date", 1, 10)) as integer) >= cast(6 as integer)),
    (select coalesce(case when _v0_bd032d5a.v >= -3660000 and _v0_bd032d5a.v <= 3660000 then case when date("s"."date", (_v0_bd032d5a.v * 1) || ' days') between '0001-01-01' and '9999-12-31' then date("s"."date", (_v0_bd032d5a.v * 1) || ' days') end end, case when _v0_bd032d5a.v is not null and "s". ... #300c0beb
... 1 #3b4a18a7
    (substr("s"."date", (1), (4)) || ('-Q' || cast(((cast(substr("s"."date", 6, 2) as integer) + 2) / 3) as text)))
  from (select coalesce(case when min(coalesce("numbers"."n", "span"."days"), coalesce("span"."days", "numbers"."n")) >= -3660000 and min(coalesce("numbers"."n", "span"."days"), coalesce("span"."days", "numbers"."n")) <= 3660000 then case when date("span"."first_day", (min(coalesce("numbers"."n", "s ... #5940b29d
... 56 #3b5c086c

-- first build: load fact_sale
... 9 #cab146ea
  select cast("j_orders"."id" as INTEGER) as "_k1",
... 28 #b5bd99b9
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case when (("j_orders"."placed" || ' 00:00:00') is null) then '9999-12-30 23:59:59.999999' when (("j_orders"."placed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else ("j_orders"."placed" || ' 00: ... #11e00b48
... 9 #a3f0df8f
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(("s"."amount" > 0.0), cast(0 as integer)) then 3 when "s"."id" is null then 4 else 0 end as verdict
... 21 #e7f22c26
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and ("s"."amount" > 0.0)) and ("s"."id" is null);
... 18 #b8ebd24e
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > 0.0) and not ("s"."id" is null)))) t
... 86 #6757feb0
    '0001-01-01 00:00:00',
    '9999-12-31 00:00:00',
    cast(1 as integer),
    cast(1 as integer)
... 7 #0ee2dd89
  left join "dim_customer" "d1" on ("d1"."id" = "j_orders"."customer" and "d1"."valid_from" <= case when (("j_orders"."placed" || ' 00:00:00') is null) then '9999-12-30 23:59:59.999999' when (("j_orders"."placed" || ' 00:00:00') > '9999-12-30 23:59:59.999999') then '9999-12-30 23:59:59.999999' else  ... #0c609300
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > 0.0) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null)) and not ("j_orders"."customer" is null)) t
... 7 #a979ae72
    cast(1 as integer) as "_run"
... 7 #7d85eab4
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > 0.0) and not ("s"."id" is null))) and case when ("d1"."customer_key" is null and not ("j_orders"."customer" is null)) then cast(0 a ... #4a841ca8
... 10 #2921ff5a
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > 0.0) and not ("s"."id" is null))) and ("d2"."date_key" is null and not ("j_orders"."placed" is null))) t
... 11 #a66caaa7
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > 0.0) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null))) t
... 27 #73f966a6
  join (select replace(replace(replace(case when length("d"."id") < octet_length("d"."id") then loadstar_lower("d"."id") else lower("d"."id") end, ' ', ''), ' ', ''), ' ', '') as "_f1", coalesce(min(case when not d.is_inferred then "d"."customer_key" end), min("d"."customer_key")) as _member
... 2 #d8bc7590
  group by 1) n on "n"."_f1" = replace(replace(replace(case when length("o"."_k1") < octet_length("o"."_k1") then loadstar_lower("o"."_k1") else lower("o"."_k1") end, ' ', ''), ' ', ''),
    ' ',
    '')
... 15 #eddefc4f

-- first build: check fact_sale
... 2 #1dd07153
  where not ("s"."amount" < 1000.0);

-- first build: load fact_basket
... 7 #09617ab4
  from (select "q"."order_id" as "_g1", count(*) as "_g2", case when null is not null then loadstar_total(coalesce(sum(cast(round("q"."amount" * 100.0) as integer)), 0), 2, null, 'decimal(38,2)') when abs(sum(cast(round("q"."amount" * 100.0) as integer))) >= 1e15 then loadstar_total(sum(cast(round(" ... #aae44df1
... 7 #4ac5c1aa
  select "g"."_g1" as "order_id",
    "g"."_g2" as "lines",
    "g"."_g3" as "total",
    "g"."_batch" as "_batch",
... 8 #a75ebf4e

-- first build: check dim_customer
... 14 #ba3c7522
  group by 1) n on "n"."_f1" = replace(replace(replace(case when length("i"."id") < octet_length("i"."id") then loadstar_lower("i"."id") else lower("i"."id") end, ' ', ''), ' ', ''),
... 4 #e637200f

-- first build: check dim_date
... 4 #ada3278e

-- first build: load mart_by_city
create table "mart_by_city" ("customer_city" TEXT, "revenue" REAL) strict;
... 3 #5d5cd2c6
  from (select "customer"."city" as "_b1", case when null is not null then loadstar_total(coalesce(sum(cast(round("_fact"."amount" * 100.0) as integer)), 0), 2, null, 'decimal(38,2)') when abs(sum(cast(round("_fact"."amount" * 100.0) as integer))) >= 1e15 then loadstar_total(sum(cast(round("_fact"." ... #f33214f6
... 3 #7972442c

-- new files: load dim_customer
... 192 #470b72f0

-- new files: load fact_sale
... 175 #e617ab76
  select cast(coalesce("d1"."customer_key", -1) as INTEGER) as "customer_key",
    cast(coalesce("d2"."date_key", -1) as INTEGER) as "date_key",
    cast("s"."id" as INTEGER) as "id",
    cast("s"."amount" as REAL) as "amount",
    cast("s"."_batch" as INTEGER) as "_batch",
    cast(cast(2 as integer) as INTEGER) as "_run"
... 70 #d6f5533e

-- new files: check fact_sale
... 3 #c9ee5f67

-- new files: load fact_basket
... 21 #7a6debab
  select cast("g"."_g1" as INTEGER) as "order_id",
    cast("g"."_g2" as INTEGER) as "lines",
    cast("g"."_g3" as REAL) as "total",
    cast("g"."_batch" as INTEGER) as "_batch",
... 11 #26699235

-- new files: check dim_customer

-- new files: check dim_date
... 4 #ada3278e

-- new files: load mart_by_city
... 7 #7ee84b54
