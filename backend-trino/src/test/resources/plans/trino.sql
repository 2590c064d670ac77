-- Where the plans differ from core's default.sql.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" bigint not null,
    "id" varchar,
    "city" varchar,
    "valid_from" timestamp(6),
    "valid_to" timestamp(6),
... 1 #53e14cc8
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
  set "valid_from" = cast('0001-01-01 00:00:00' as timestamp(6))
... 2 #5871becf
  set "valid_to" = cast('9999-12-31 00:00:00' as timestamp(6))
... 7 #01483bcf
create table "loadstar_work_4_repeated" as
... 1 #81742e60
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) else cast ... #03c015b0
... 6 #86eacf80
create table "loadstar_work_4_versions" as
... 4 #65fff609
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) else cast ... #82875146
... 3 #407754a7
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30  ... #88dd2775
... 2 #5603ee1f
select cast(10 as bigint);
... 1 #e3d6f3e7
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' a ... #c749ace0
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-1 ... #70532b44
... 6 #1aaaf859
  where 1 = 1 and (("s"."id" is null or case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) els ... #7bf95b4c
create table "loadstar_work_4_rejected" as
... 1 #ad70c332
    varchar 'the key (id, latest) is NULL' as "detail",
... 1 #d106ac32
    ((varchar '{"id":' || (coalesce(('"' || regexp_replace("s"."id", '(["\\\x00-\x1f])', _found -> lower(regexp_extract(json_format(cast(_found[1] as json)), '"(.*)"', 1))) || '"'), 'null') || varchar ',"city":')) || ((coalesce(('"' || regexp_replace("s"."city", '(["\\\x00-\x1f])', _found -> lower(r ... #c79b2d89
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-1 ... #95cce859
... 6 #21da8f69
  where "table" = varchar 'dim_customer' and run < 1 and "values" in (select "f"."values"
... 5 #e2a4cf0f
  select 1, varchar 'dim_customer', varchar 'null_key', "f"."file", "f"."detail", "f"."row", "f"."values"
... 7 #031c0f89
create view "loadstar_work_4_members" as
... 3 #5c8ca567
    case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) else cast("s"."changed" as timestamp(6)) end as "_at",
... 4 #20ad293e
  where not (("s"."id" is null or case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) else cast ... #81e9b86f
... 11 #7c3a029d
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case when (cast("s"."changed" as timestamp(6)) is null) then cast('0001-01-01 00:00:00' as timestamp(6)) when (cast("s"."changed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6 ... #088231b0
... 4 #efb01fca
    cast(null as varchar),
    varchar '(unknown)',
    cast(null as timestamp(6)),
... 1 #7d988b46
    cast(null as boolean),
    cast(null as boolean)
... 4 #9fb37109
create table "loadstar_work_4_observed" as
... 2 #99085051
create table "loadstar_work_4_affected" as
... 4 #c847c67c
create table "loadstar_work_4_timeline" as
... 10 #1a480aa4
  left join "loadstar_observations" l on l."table" = varchar 'dim_customer' and l.version = "d"."customer_key"
... 2 #50c44578
create table "loadstar_work_4_tiles" as
... 3 #ab28fb5d
  from (select t.*, case when t._version = 1 then cast('0001-01-01 00:00:00' as timestamp(6)) else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), cast('9999-12-31 00:00:00' as timestamp(6))) as _to
... 18 #85387515
merge into "dim_customer" d using "loadstar_work_4_tiles" v on "d"."customer_key" = v._old and ("d"."city" is distinct from "v"."city" or ("d"."valid_from" is distinct from v._from or "d"."is_inferred" is distinct from false)) when matched then update
  set "city" = "v"."city", "valid_from" = v._from, "is_inferred" = false;
merge into "dim_customer" d using "loadstar_work_4_tiles" v on "d"."customer_key" = v._old and ("d"."valid_to" is distinct from v._to or "d"."is_current" is distinct from (v._to = cast('9999-12-31 00:00:00' as timestamp(6)))) when matched then update
  set "valid_to" = v._to, "is_current" = (v._to = cast('9999-12-31 00:00:00' as timestamp(6)));
... 1 #9ee8aa30
  select "v"."city", v._from, v._to, (v._to = cast('9999-12-31 00:00:00' as timestamp(6))), false, v._key, "v"."id"
... 3 #2f2b0c97
  where "table" = varchar 'dim_customer' and version in (select "d"."customer_key"
... 3 #7a747ccf
  select varchar 'dim_customer', v._key, t._at, t._derived, cast(null as timestamp(6))
... 3 #a3ace2b5
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), cast('0001-01-01 00:00:00' as timestamp(6))) as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), cast('9999-12-31 00:00:00' as timestamp(6))) as _after
... 3 #8f05fbb0
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = cast('9999-12-31 00:00:00' as timestamp(6)));
... 11 #6666b005

-- first build: load dim_date
... 1 #4e53ab9c
  where not ("date" between cast('1900-01-01' as date) and cast('2100-12-31' as date));
merge into "dim_date" d using (select "s"."date"
  from "dim_date" "s") "s" on "d"."date" = "s"."date" when matched then update
  set "year" = year("s"."date"),
    "quarter" = quarter("s"."date"),
    "month" = month("s"."date"),
    "month_name" = case when varchar 'January February March April May June July August September October November December' is null or varchar ' ' is null or cast(case when month("s"."date") < -1000000000 then -1000000000 when month("s"."date") > 1000000000 then 1000000000 else month("s"."date") en ... #4b1b6c78
    "year_month" = substr(cast("s"."date" as varchar), (1), (7)),
    "day" = day("s"."date"),
    "weekday" = case when varchar 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or varchar ' ' is null or cast(case when day_of_week("s"."date") < -1000000000 then -1000000000 when day_of_week("s"."date") > 1000000000 then 1000000000 else day_of_week("s"."date") end as integer)  ... #368a0716
    "weekday_number" = day_of_week("s"."date"),
    "iso_year" = year_of_week("s"."date"),
    "iso_week" = week("s"."date"),
    "is_weekend" = (day_of_week("s"."date") >= cast(6 as bigint)),
    "week_start" = coalesce(case when (- ((day_of_week("s"."date") + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((day_of_week("s"."date") + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when date_add('day', greatest(least((- ((day_of_week("s"."date") + cast(6 as bigi ... #c28a3cba
    "year_quarter" = (substr(cast("s"."date" as varchar), (1), (4)) || (varchar '-Q' || cast(quarter("s"."date") as varchar)));
... 2 #637cfe90
    cast(null as date),
    cast(null as bigint),
... 11 #48845b74
    varchar '(unknown)'
... 4 #465f7289
create table "loadstar_work_5_span" as
  select coalesce(case when year("e"."earliest") between 1 and 9999 and cast(1 as bigint) between 1 and 12 and cast(1 as bigint) between 1 and 31 then case when cast(1 as bigint) <= 28 or day(date_add('day', greatest(least((cast(1 as bigint) - 1), 7320000), -7320000), date_add('month', greatest(leas ... #2d82514d
    if(true, if(true, if(true, if(true, if(true, date_diff('day', date '1970-01-01', coalesce(case when year("e"."newest") between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or day(date_add('day', greatest(least( ... #e66f67c7
... 3 #212a252f
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date)) e
  where if(true, if(true, if(true, if(true, if(true, date_diff('day', date '1970-01-01', coalesce(case when year("e"."newest") between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or day(date_add('day', greatest(le ... #4ee10d77
... 2 #07120c56
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date));
... 3 #b288e882
  select (((year("s"."date") * cast(10000 as bigint)) + (month("s"."date") * cast(100 as bigint))) + day("s"."date")),
... 1 #d36bf3dd
    year("s"."date"),
    quarter("s"."date"),
    month("s"."date"),
    case when varchar 'January February March April May June July August September October November December' is null or varchar ' ' is null or cast(case when month("s"."date") < -1000000000 then -1000000000 when month("s"."date") > 1000000000 then 1000000000 else month("s"."date") end as integer) i ... #08328d2b
    substr(cast("s"."date" as varchar), (1), (7)),
    day("s"."date"),
    case when varchar 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday' is null or varchar ' ' is null or cast(case when day_of_week("s"."date") < -1000000000 then -1000000000 when day_of_week("s"."date") > 1000000000 then 1000000000 else day_of_week("s"."date") end as integer) is null then ... #0a0d3b0f
    day_of_week("s"."date"),
    year_of_week("s"."date"),
    week("s"."date"),
    (day_of_week("s"."date") >= cast(6 as bigint)),
    coalesce(case when (- ((day_of_week("s"."date") + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((day_of_week("s"."date") + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when date_add('day', greatest(least((- ((day_of_week("s"."date") + cast(6 as bigint)) % cast(7 a ... #5378d880
    (substr(cast("s"."date" as varchar), (1), (4)) || (varchar '-Q' || cast(quarter("s"."date") as varchar)))
  from (select coalesce(case when coalesce(least("numbers"."n", "span"."days"), "numbers"."n", "span"."days") >= -3660000 and coalesce(least("numbers"."n", "span"."days"), "numbers"."n", "span"."days") <= 3660000 then case when date_add('day', greatest(least(coalesce(least("numbers"."n", "span"."day ... #44572270
... 56 #3b5c086c

-- first build: load fact_sale
... 4 #b9aa787e
  where s.source = varchar 'orders') b
... 3 #9fb9f7cc
create table "loadstar_work_6_join1" as
... 14 #975f55db
create table "loadstar_work_6_repeated" as
... 9 #c106a1c6
create table "loadstar_work_6_versions" as
... 4 #3c4c8491
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case when (cast("j_orders"."placed" as timestamp(6)) is null) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) when (cast("j_orders"."placed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as timestamp(6))) then cast('999 ... #703deb64
... 9 #2c21c3a2
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(("s"."amount" > cast('0.00' as decimal(8,2))), false) then 3 when "s"."id" is null then 4 else 0 end as verdict
... 21 #e7f22c26
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and ("s"."amount" > cast('0.00' as decimal(8,2)))) and ("s"."id" is null);
... 6 #ad3c3107
create table "loadstar_work_6_span" as
... 11 #78796e0c
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null)))) t
... 85 #0ba6f7ae
    cast('0001-01-01 00:00:00' as timestamp(6)),
    cast('9999-12-31 00:00:00' as timestamp(6)),
... 9 #c83e6139
  left join "dim_customer" "d1" on ("d1"."id" = "j_orders"."customer" and "d1"."valid_from" <= case when (cast("j_orders"."placed" as timestamp(6)) is null) then cast('9999-12-30 23:59:59.999999' as timestamp(6)) when (cast("j_orders"."placed" as timestamp(6)) > cast('9999-12-30 23:59:59.999999' as  ... #c5045516
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null) ... #c80d674a
... 7 #a979ae72
    cast(1 as bigint) as "_run"
... 7 #3d2e7f9e
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and case when ("d1"."customer_key" is null and not ("j_orders"."customer ... #fb131ea1
... 10 #0df98ac4
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d2"."date_key" is null and not ("j_orders"."placed" is null))) t
... 11 #4f3d52d1
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null))) and ("d1"."customer_key" is null and not ("j_orders"."customer" is null))) t
... 1 #9897dc7c
create table "loadstar_work_6_unfound" as
... 25 #c4cb4dd8
  join (select replace(replace(replace(case when regexp_like("d"."id", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then translate(regexp_replace("d"."id", '([^ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]+)', _run -> lower(_run[1])), 'ꟂꟄꟅꟆꟇꟉ', 'ꟃꞔʂᶎꟈꟊ') else lower("d"."id") end, varchar ' ', varchar ''), varchar ' ', var ... #8f9cc30b
... 2 #d8bc7590
  group by 1) n on "n"."_f1" = replace(replace(replace(case when regexp_like("o"."_k1", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then translate(regexp_replace("o"."_k1", '([^ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]+)', _run -> lower(_run[1])), 'ꟂꟄꟅꟆꟇꟉ', 'ꟃꞔʂᶎꟈꟊ') else lower("o"."_k1") end, varchar ' ', varchar '' ... #354a951f
    varchar ' ',
    varchar '')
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
... 1 #88d0ebf3
create table "loadstar_work_7_groups" as
... 5 #7d24a4c2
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
... 13 #ee7eeb3e
  group by 1) n on "n"."_f1" = replace(replace(replace(case when regexp_like("i"."id", '[ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]') then translate(regexp_replace("i"."id", '([^ß-ßƛ-ƛɤ-ɤᲉ-ᲊⰯ-Ⱟⱟ-ⱟꟀ-Ƛ𐕰-𐖼𐵐-𐶅𖺠-𖻓]+)', _run -> lower(_run[1])), 'ꟂꟄꟅꟆꟇꟉ', 'ꟃꞔʂᶎꟈꟊ') else lower("i"."id") end, varchar ' ', varchar ''),  ... #4c982575
... 4 #fd06326f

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
create table "loadstar_work_4_input" as
... 42 #31124f12
create table "loadstar_work_4_rejected_others" as
... 3 #c5af098d
  where r."table" = varchar 'dim_customer' and run < 2 and "values" in (select "f"."values"
... 3 #270447fc
  where b.source = varchar 'customers'))) r
... 7 #4b11a6f8
  where "table" = varchar 'dim_customer' and run < 2 and "values" in (select "f"."values"
... 3 #270447fc
  where b.source = varchar 'customers')) limit 1) counted;
... 5 #8f2c7084
  where b.source = varchar 'customers'));
... 5 #a234b8d5
  select 2, varchar 'dim_customer', varchar 'null_key', "f"."file", "f"."detail", "f"."row", "f"."values"
... 118 #df3c976d

-- new files: load fact_sale
create table "loadstar_work_6_input" as
... 172 #b36f26e9
create table "loadstar_work_6_added" as
... 5 #f0a6bbe8
    cast(2 as bigint) as "_run"
... 70 #aacd479f

-- new files: check fact_sale
... 3 #aa4c4881

-- new files: load fact_basket
create table "loadstar_work_7_input" as
... 19 #955dc8f0
create table "loadstar_work_7_added" as
... 15 #5320ff53

-- new files: check dim_customer

-- new files: check dim_date
... 14 #b05589f0

-- new files: load mart_by_city
... 7 #f36a3c96
