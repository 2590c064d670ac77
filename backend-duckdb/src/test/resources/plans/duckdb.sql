-- Where the plans differ from core's default.sql.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" bigint not null,
    "id" varchar,
    "city" varchar,
... 3 #7ee9054b
    "is_inferred" boolean);
create table "dim_date" ("date_key" bigint not null,
... 1 #a63ba7f0
    "year" bigint,
    "quarter" bigint,
    "month" bigint,
    "month_name" varchar,
    "year_month" varchar,
    "day" bigint,
    "weekday" varchar,
    "weekday_number" bigint,
    "iso_year" bigint,
    "iso_week" bigint,
... 2 #e9d8763b
    "year_quarter" varchar);
create table "fact_sale" ("customer_key" bigint not null,
    "date_key" bigint not null,
    "id" bigint,
... 1 #e9906712
    "_batch" bigint,
    "_run" bigint);
create table "fact_basket" ("order_id" bigint, "lines" bigint, "total" decimal(38,2), "_batch" bigint, "_run" bigint);
... 31 #6140aabf

-- first build: load dim_customer
... 1 #70acfc62
  set "valid_from" = cast('0001-01-01 00:00:00' as timestamp)
... 2 #5871becf
  set "valid_to" = cast('9999-12-31 00:00:00' as timestamp)
... 9 #cb0e8776
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #a08eda2c
... 11 #36a9aa8f
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #db3de8c2
... 3 #407754a7
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999 ... #7cb3f2f1
... 2 #5603ee1f
select cast(10 as bigint);
... 1 #e3d6f3e7
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timesta ... #482bd364
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:5 ... #54dda188
... 6 #1aaaf859
  where 1 = 1 and (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."cha ... #bbea0048
... 4 #9e2fc0fa
    (('{"id":' || (coalesce(cast(to_json("s"."id") as varchar), 'null') || ',"city":')) || ((coalesce(cast(to_json("s"."city") as varchar), 'null') || ',"changed":') || (coalesce(cast(to_json(cast("s"."changed" as text)) as varchar), 'null') || '}'))) as "values"
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:5 ... #ab2bb895
... 24 #9e2c384c
    case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed" as timestamp) end as "_at",
... 4 #20ad293e
  where not (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #9fa3702b
... 11 #00655846
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cas ... #7d14f9f4
... 4 #efb01fca
    cast(null as text),
... 1 #2ebc3de5
    cast(null as timestamp),
... 1 #93c80e1b
    cast(null as boolean),
    cast(null as boolean)
... 30 #661d1589
  from (select t.*, case when t._version = 1 then cast('0001-01-01 00:00:00' as timestamp) else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), cast('9999-12-31 00:00:00' as timestamp)) as _to
... 23 #7e288485
  set "valid_to" = v._to, "is_current" = (v._to = cast('9999-12-31 00:00:00' as timestamp))
... 1 #2e3c5311
  where "d"."customer_key" = v._old and ("d"."valid_to" is distinct from v._to or "d"."is_current" is distinct from (v._to = cast('9999-12-31 00:00:00' as timestamp)));
... 1 #9ee8aa30
  select "v"."city", v._from, v._to, (v._to = cast('9999-12-31 00:00:00' as timestamp)), false, v._key, "v"."id"
... 7 #c563f33f
  select 'dim_customer', v._key, t._at, t._derived, cast(null as timestamp)
... 3 #a3ace2b5
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), cast('0001-01-01 00:00:00' as timestamp)) as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), cast('9999-12-31 00:00:00' as timestamp)) as _after
... 3 #8f05fbb0
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = cast('9999-12-31 00:00:00' as timestamp));
... 11 #6666b005

-- first build: load dim_date
... 1 #4e53ab9c
  where not ("date" between cast('1900-01-01' as date) and cast('2100-12-31' as date));
... 1 #caa301c4
  set "year" = cast(date_part('year', "s"."date") as bigint),
    "quarter" = cast(date_part('quarter', "s"."date") as bigint),
    "month" = cast(date_part('month', "s"."date") as bigint),
    "month_name" = case when 'January February March April May June July August September October November December' is null or ' ' is null or cast(case when cast(date_part('month', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('month', "s"."date") as bigint) > 1000000000 ... #395b4c93
    "year_month" = substr(cast("s"."date" as text), (1), (7)),
    "day" = cast(date_part('day', "s"."date") as bigint),
    "weekday" = case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or cast(case when cast(date_part('isodow', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('isodow', "s"."date") as bigint) > 1000000000 then 1000000000 else cast(dat ... #a88b5f7c
    "weekday_number" = cast(date_part('isodow', "s"."date") as bigint),
    "iso_year" = cast(date_part('isoyear', "s"."date") as bigint),
    "iso_week" = cast(date_part('week', "s"."date") as bigint),
    "is_weekend" = (cast(date_part('isodow', "s"."date") as bigint) >= cast(6 as bigint)),
    "week_start" = coalesce(case when (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when cast("s"."date" + to_microse ... #f3f41280
    "year_quarter" = (substr(cast("s"."date" as text), (1), (4)) || ('-Q' || cast(cast(date_part('quarter', "s"."date") as bigint) as text)))
... 5 #cc0a878f
    cast(null as date),
    cast(null as bigint),
... 17 #d238d973
  select coalesce(case when cast(date_part('year', "e"."earliest") as bigint) between 1 and 9999 and cast(1 as bigint) between 1 and 12 and cast(1 as bigint) between 1 and 31 then case when cast(1 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."earliest") as ... #14124405
    (((epoch_us(coalesce(case when cast(date_part('year', "e"."newest") as bigint) between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."newes ... #eeaaebc8
... 3 #212a252f
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date)) e
  where (((epoch_us(coalesce(case when cast(date_part('year', "e"."newest") as bigint) between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."n ... #65ad0bf8
... 2 #07120c56
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date));
... 3 #b288e882
  select (((cast(date_part('year', "s"."date") as bigint) * cast(10000 as bigint)) + (cast(date_part('month', "s"."date") as bigint) * cast(100 as bigint))) + cast(date_part('day', "s"."date") as bigint)),
... 1 #d36bf3dd
    cast(date_part('year', "s"."date") as bigint),
    cast(date_part('quarter', "s"."date") as bigint),
    cast(date_part('month', "s"."date") as bigint),
    case when 'January February March April May June July August September October November December' is null or ' ' is null or cast(case when cast(date_part('month', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('month', "s"."date") as bigint) > 1000000000 then 100000000 ... #14b0f2c0
    substr(cast("s"."date" as text), (1), (7)),
    cast(date_part('day', "s"."date") as bigint),
    case when 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or ' ' is null or cast(case when cast(date_part('isodow', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('isodow', "s"."date") as bigint) > 1000000000 then 1000000000 else cast(date_part('isod ... #a4c7c0f5
    cast(date_part('isodow', "s"."date") as bigint),
    cast(date_part('isoyear', "s"."date") as bigint),
    cast(date_part('week', "s"."date") as bigint),
    (cast(date_part('isodow', "s"."date") as bigint) >= cast(6 as bigint)),
    coalesce(case when (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when cast("s"."date" + to_microseconds((- ((cast ... #319c60fa
    (substr(cast("s"."date" as text), (1), (4)) || ('-Q' || cast(cast(date_part('quarter', "s"."date") as bigint) as text)))
  from (select coalesce(case when least("numbers"."n", "span"."days") >= -3660000 and least("numbers"."n", "span"."days") <= 3660000 then case when cast("span"."first_day" + to_microseconds(least("numbers"."n", "span"."days") * 86400000000) as date) between cast('0001-01-01' as date) and cast('9999- ... #2ea7c0be
... 56 #3b5c086c

-- first build: load fact_sale
... 38 #4929fe7f
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case when (cast("j_orders"."placed" as timestamp) is null) then cast('9999-12-30 23:59:59.999999' as timestamp) when (cast("j_orders"."placed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:5 ... #93143636
... 9 #2c21c3a2
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(("s"."amount" > cast('0.00' as decimal(8,2))), false) then 3 when "s"."id" is null then 4 else 0 end as verdict
... 21 #e7f22c26
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and ("s"."amount" > cast('0.00' as decimal(8,2)))) and ("s"."id" is null);
... 18 #7cf16773
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null)))) t
... 85 #e12a3f55
    cast('0001-01-01 00:00:00' as timestamp),
    cast('9999-12-31 00:00:00' as timestamp),
... 9 #c83e6139
  left join "dim_customer" "d1" on ("d1"."id" = "j_orders"."customer" and "d1"."valid_from" <= case when (cast("j_orders"."placed" as timestamp) is null) then cast('9999-12-30 23:59:59.999999' as timestamp) when (cast("j_orders"."placed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp ... #ac8a70d6
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null) ... #c80d674a
... 7 #a979ae72
    cast(1 as bigint) as "_run"
... 7 #4dbea75e
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and case when ("d1"."customer_key" is null and not ("j_orders"."customer ... #fb131ea1
... 10 #0e7b4d84
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d2"."date_key" is null and not ("j_orders"."placed" is null))) t
... 11 #fdac9811
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null))) t
... 27 #7a92806c
  join (select replace(replace(replace(case when strlen("d"."id") > length("d"."id") and regexp_matches("d"."id", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then list_aggregate(list_transform(string_split("d"."id", ''), lambda _letter: case when regexp_matches(_letter, '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') t ... #2dbc82ce
... 2 #d8bc7590
  group by 1) n on "n"."_f1" = replace(replace(replace(case when strlen("o"."_k1") > length("o"."_k1") and regexp_matches("o"."_k1", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then list_aggregate(list_transform(string_split("o"."_k1", ''), lambda _letter: case when regexp_matches(_letter, '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟ ... #d55039e4
    ' ',
    '')
... 3 #0e01c86a
  from (select "s"."id" as "_k1", count(*) as _copies
... 1 #6636a6e5
  group by "s"."id"
  having count(*) > 1) counted;
... 13 #ad676101

-- first build: check fact_sale
... 2 #1dd07153
  where not ("s"."amount" < cast('1000.00' as decimal(8,2)));

-- first build: load fact_basket
... 7 #6d00e2bf
  from (select "q"."order_id" as "_g1", count(*) as "_g2", cast(sum("q"."amount") as decimal(38,2)) as "_g3", max("q"."_batch") as "_batch", count(*) as "_copies"
... 7 #4ac5c1aa
  select "g"."_g1" as "order_id",
    "g"."_g2" as "lines",
    "g"."_g3" as "total",
    "g"."_batch" as "_batch",
... 8 #70b10251

-- first build: check dim_customer
... 3 #42f340f0
  from (select "s"."customer_key" as "_k1", count(*) as _copies
  from "dim_customer" "s"
  group by "s"."customer_key"
... 2 #061701b8
  from (select "s"."id" as "_k1", "s"."valid_from" as "_k2", count(*) as _copies
... 1 #fc135c72
  group by "s"."id", "s"."valid_from"
... 13 #42ff24dd
  group by 1) n on "n"."_f1" = replace(replace(replace(case when strlen("i"."id") > length("i"."id") and regexp_matches("i"."id", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then list_aggregate(list_transform(string_split("i"."id", ''), lambda _letter: case when regexp_matches(_letter, '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ ... #5cb1edbc
... 4 #e637200f

-- first build: check dim_date
... 1 #da87029c
  from (select "s"."date_key" as "_k1", count(*) as _copies
  from "dim_date" "s"
  group by "s"."date_key"
... 2 #061701b8
  from (select "s"."date" as "_k1", count(*) as _copies
... 1 #8f2c4522
  group by "s"."date"
... 5 #032566aa

-- first build: load mart_by_city
create table "mart_by_city" ("customer_city" varchar, "revenue" decimal(38,2));
... 3 #5d5cd2c6
  from (select "customer"."city" as "_b1", cast(sum("_fact"."amount") as decimal(38,2)) as "_m1"
... 3 #7972442c

-- new files: load dim_customer
... 198 #958c4394

-- new files: load fact_sale
... 179 #d93182d9
    cast(2 as bigint) as "_run"
... 70 #6184e524

-- new files: check fact_sale
... 3 #aa4c4881

-- new files: load fact_basket
... 36 #dd67f05e

-- new files: check dim_customer

-- new files: check dim_date
... 14 #b05589f0

-- new files: load mart_by_city
... 7 #f36a3c96
