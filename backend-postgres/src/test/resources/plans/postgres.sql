-- Where the plans differ from core's default.sql.
-- "... N #HASH" stands for N lines that were shown before, and "... #HASH" ends a line that is cut.

-- first build: migrate
create table "dim_customer" ("customer_key" bigint not null,
    "id" text collate "C",
    "city" text collate "C",
... 6 #3c7c104f
create table "dim_date" ("date_key" bigint not null,
... 1 #a63ba7f0
    "year" bigint,
    "quarter" bigint,
    "month" bigint,
    "month_name" text collate "C",
    "year_month" text collate "C",
    "day" bigint,
    "weekday" text collate "C",
    "weekday_number" bigint,
    "iso_year" bigint,
    "iso_week" bigint,
... 2 #e9d8763b
    "year_quarter" text collate "C",
... 2 #6e0ce663
create table "fact_sale" ("customer_key" bigint not null,
    "date_key" bigint not null,
    "id" bigint,
... 1 #e9906712
    "_batch" bigint,
    "_run" bigint,
... 1 #3bb42f3c
    foreign key ("date_key") references "dim_date" ("date_key")) partition by range ("_run");
create unique index "loadstar_key_f99daa4ee26dc42c" on "fact_sale" ("id", "_run");
create table "fact_basket" ("order_id" bigint,
    "lines" bigint,
... 2 #dfe1aa27
    "_run" bigint) partition by range ("_run");
... 31 #6140aabf

-- first build: load dim_customer
... 1 #70acfc62
  set "valid_from" = cast('0001-01-01 00:00:00' as timestamp)
... 2 #5871becf
  set "valid_to" = cast('9999-12-31 00:00:00' as timestamp)
... 9 #cb0e8776
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #a08eda2c
... 6 #86eacf80
analyze "loadstar_work_4_repeated";
... 5 #5e8a3ad9
  from (select "s"."id" as "_k1", case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #db3de8c2
... 3 #407754a7
  join "loadstar_work_4_repeated" r on ("r"."_k1" = "s"."id" and "r"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999 ... #7cb3f2f1
... 2 #5603ee1f
analyze "loadstar_work_4_versions";
select cast(10 as bigint);
... 1 #e3d6f3e7
  from (select case when coalesce(w._position, "s"."_position") <> "s"."_position" then 1 when ("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timesta ... #482bd364
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:5 ... #54dda188
... 6 #1aaaf859
  where 1 = 1 and (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."cha ... #bbea0048
... 2 #632494c5
    (cast('the key (id, latest) is NULL' as text) collate "C") as "detail",
... 1 #d106ac32
    (((cast('{"id":' as text) collate "C") || (coalesce(cast(to_json(cast("s"."id" as text)) as text), 'null') || (cast(',"city":' as text) collate "C"))) || ((coalesce(cast(to_json(cast("s"."city" as text)) as text), 'null') || (cast(',"changed":' as text) collate "C")) || (coalesce(cast(to_json(ca ... #2a41104c
... 3 #407754a7
  left join "loadstar_work_4_versions" w on ("w"."_k1" = "s"."id" and "w"."_k2" = case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:5 ... #ab2bb895
... 1 #bbea0048
analyze "loadstar_work_4_rejected";
analyze "loadstar_rejects";
... 5 #e2cbbcab
  where "table" = (cast('dim_customer' as text) collate "C") and run < 1 and "values" in (select "f"."values"
... 5 #1a4ed7a1
  select 1,
    (cast('dim_customer' as text) collate "C"),
    (cast('null_key' as text) collate "C"),
    "f"."file",
    "f"."detail",
    "f"."row",
    "f"."values"
... 11 #62837213
    case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed" as timestamp) end as "_at",
... 4 #20ad293e
  where not (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:59:59.999999' as timestamp) else cast("s"."changed"  ... #9fa3702b
... 11 #00655846
  where (not (coalesce(w._position, "s"."_position") <> "s"."_position") and not (("s"."id" is null or case when (cast("s"."changed" as timestamp) is null) then cast('0001-01-01 00:00:00' as timestamp) when (cast("s"."changed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cas ... #7d14f9f4
... 4 #efb01fca
    (cast(null as text) collate "C"),
    (cast('(unknown)' as text) collate "C"),
    cast(null as timestamp),
... 1 #93c80e1b
    cast(null as boolean),
    cast(null as boolean)
... 7 #12dd02cf
analyze "loadstar_work_4_observed";
... 5 #998e56c5
analyze "loadstar_work_4_affected";
... 11 #04db87fa
  left join "loadstar_observations" l on l."table" = (cast('dim_customer' as text) collate "C") and l.version = "d"."customer_key"
... 2 #50c44578
analyze "loadstar_work_4_timeline";
... 4 #934cedf9
  from (select t.*, case when t._version = 1 then cast('0001-01-01 00:00:00' as timestamp) else t._start end as _from, coalesce(lead(t._start) over (partition by "t"."id" order by t._version), cast('9999-12-31 00:00:00' as timestamp)) as _to
... 5 #4439456e
analyze "loadstar_work_4_tiles";
... 18 #e7fd8761
  set "valid_to" = v._to, "is_current" = (v._to = cast('9999-12-31 00:00:00' as timestamp))
... 1 #2e3c5311
  where "d"."customer_key" = v._old and ("d"."valid_to" is distinct from v._to or "d"."is_current" is distinct from (v._to = cast('9999-12-31 00:00:00' as timestamp)));
... 1 #9ee8aa30
  select "v"."city", v._from, v._to, (v._to = cast('9999-12-31 00:00:00' as timestamp)), false, v._key, "v"."id"
... 3 #2f2b0c97
  where "table" = (cast('dim_customer' as text) collate "C") and version in (select "d"."customer_key"
... 3 #7a747ccf
  select (cast('dim_customer' as text) collate "C"), v._key, t._at, t._derived, cast(null as timestamp)
... 2 #15d85b63
analyze "loadstar_observations";
... 1 #da87029c
  from (select d.*, coalesce(lag(d.valid_to) over (partition by "d"."id" order by d.valid_from), cast('0001-01-01 00:00:00' as timestamp)) as _before, coalesce(lead(d.valid_from) over (partition by "d"."id" order by d.valid_from), cast('9999-12-31 00:00:00' as timestamp)) as _after
... 3 #8f05fbb0
  where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = cast('9999-12-31 00:00:00' as timestamp));
... 5 #66a869d0
analyze "dim_customer";
... 6 #831506ff

-- first build: load dim_date
... 1 #4e53ab9c
  where not ("date" between cast('1900-01-01' as date) and cast('2100-12-31' as date));
... 1 #caa301c4
  set "year" = cast(date_part('year', "s"."date") as bigint),
    "quarter" = cast(date_part('quarter', "s"."date") as bigint),
    "month" = cast(date_part('month', "s"."date") as bigint),
    "month_name" = case when (cast('January February March April May June July August September October November December' as text) collate "C") is null or (cast(' ' as text) collate "C") is null or cast(case when cast(date_part('month', "s"."date") as bigint) < -1000000000 then -1000000000 when cas ... #7aa7993f
    "year_month" = substr((to_char(cast("s"."date" as timestamp), 'YYYY-MM-DD') collate "C"), (1), (7)),
    "day" = cast(date_part('day', "s"."date") as bigint),
    "weekday" = case when (cast('Monday Tuesday Wednesday Thursday Friday Saturday Sunday' as text) collate "C") is null or (cast(' ' as text) collate "C") is null or cast(case when cast(date_part('isodow', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('isodow', "s"."date ... #e0607d03
    "weekday_number" = cast(date_part('isodow', "s"."date") as bigint),
    "iso_year" = cast(date_part('isoyear', "s"."date") as bigint),
    "iso_week" = cast(date_part('week', "s"."date") as bigint),
    "is_weekend" = (cast(date_part('isodow', "s"."date") as bigint) >= cast(6 as bigint)),
    "week_start" = coalesce(case when (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when cast("s"."date" + (- ((cast( ... #7f163d17
    "year_quarter" = (substr((to_char(cast("s"."date" as timestamp), 'YYYY-MM-DD') collate "C"), (1), (4)) || ((cast('-Q' as text) collate "C") || (cast(cast(date_part('quarter', "s"."date") as bigint) as text) collate "C")))
... 5 #cc0a878f
    cast(null as date),
    cast(null as bigint),
... 11 #b93ac3ca
    (cast('(unknown)' as text) collate "C")
... 5 #11ba5ce9
  select coalesce(case when cast(date_part('year', "e"."earliest") as bigint) between 1 and 9999 and cast(1 as bigint) between 1 and 12 and cast(1 as bigint) between 1 and 31 then case when cast(1 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."earliest") as ... #be4dfcf4
    ((cast(coalesce(case when cast(date_part('year', "e"."newest") as bigint) between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."newest") a ... #d2453d94
... 3 #212a252f
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date)) e
  where ((cast(coalesce(case when cast(date_part('year', "e"."newest") as bigint) between 1 and 9999 and cast(12 as bigint) between 1 and 12 and cast(31 as bigint) between 1 and 31 then case when cast(31 as bigint) <= 28 or cast(date_part('day', cast(make_date(cast(cast(date_part('year', "e"."newest ... #88628404
... 2 #07120c56
  where t.day between cast('1900-01-01' as date) and cast('2100-12-31' as date));
analyze "loadstar_work_5_span";
... 3 #b288e882
  select (((cast(date_part('year', "s"."date") as bigint) * cast(10000 as bigint)) + (cast(date_part('month', "s"."date") as bigint) * cast(100 as bigint))) + cast(date_part('day', "s"."date") as bigint)),
... 1 #d36bf3dd
    cast(date_part('year', "s"."date") as bigint),
    cast(date_part('quarter', "s"."date") as bigint),
    cast(date_part('month', "s"."date") as bigint),
    case when (cast('January February March April May June July August September October November December' as text) collate "C") is null or (cast(' ' as text) collate "C") is null or cast(case when cast(date_part('month', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('mo ... #2f32ea72
    substr((to_char(cast("s"."date" as timestamp), 'YYYY-MM-DD') collate "C"), (1), (7)),
    cast(date_part('day', "s"."date") as bigint),
    case when (cast('Monday Tuesday Wednesday Thursday Friday Saturday Sunday' as text) collate "C") is null or (cast(' ' as text) collate "C") is null or cast(case when cast(date_part('isodow', "s"."date") as bigint) < -1000000000 then -1000000000 when cast(date_part('isodow', "s"."date") as bigint ... #7d3272aa
    cast(date_part('isodow', "s"."date") as bigint),
    cast(date_part('isoyear', "s"."date") as bigint),
    cast(date_part('week', "s"."date") as bigint),
    (cast(date_part('isodow', "s"."date") as bigint) >= cast(6 as bigint)),
    coalesce(case when (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) >= -3660000 and (- ((cast(date_part('isodow', "s"."date") as bigint) + cast(6 as bigint)) % cast(7 as bigint))) <= 3660000 then case when cast("s"."date" + (- ((cast(date_part('isod ... #07131411
    (substr((to_char(cast("s"."date" as timestamp), 'YYYY-MM-DD') collate "C"), (1), (4)) || ((cast('-Q' as text) collate "C") || (cast(cast(date_part('quarter', "s"."date") as bigint) as text) collate "C")))
  from (select coalesce(case when least("numbers"."n", "span"."days") >= -3660000 and least("numbers"."n", "span"."days") <= 3660000 then case when cast("span"."first_day" + least("numbers"."n", "span"."days") * interval '86400 seconds' as date) between cast('0001-01-01' as date) and cast('9999-12-3 ... #dcf5a287
... 55 #fff7b471
analyze "dim_date";
... 2 #85440a15

-- first build: load fact_sale
... 4 #b9aa787e
  where s.source = (cast('orders' as text) collate "C")) b
... 12 #0c9b6c60
analyze "loadstar_work_6_join1";
... 16 #64b6a51e
analyze "loadstar_work_6_repeated";
... 5 #9c14b9ff
  from (select "s"."id" as "_k1", "j_orders"."customer" as "_v1", case when (cast("j_orders"."placed" as timestamp) is null) then cast('9999-12-30 23:59:59.999999' as timestamp) when (cast("j_orders"."placed" as timestamp) > cast('9999-12-30 23:59:59.999999' as timestamp)) then cast('9999-12-30 23:5 ... #93143636
... 7 #6a93084e
analyze "loadstar_work_6_versions";
... 2 #0e5fcf9e
  from (select case when ("j_orders"."_found" is null and not ("s"."order_id" is null)) then 1 when coalesce(w._position, "s"."_position") <> "s"."_position" then 2 when not coalesce(("s"."amount" > cast('0.00' as decimal(8,2))), false) then 3 when "s"."id" is null then 4 else 0 end as verdict
... 21 #e7f22c26
  where (not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and ("s"."amount" > cast('0.00' as decimal(8,2)))) and ("s"."id" is null);
... 18 #b5d04d58
  where ((not (("j_orders"."_found" is null and not ("s"."order_id" is null))) and not (coalesce(w._position, "s"."_position") <> "s"."_position")) and (("s"."amount" > cast('0.00' as decimal(8,2))) and not ("s"."id" is null)))) t
... 5 #d154439c
analyze "loadstar_work_6_span";
... 81 #0857882f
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
... 13 #4a6e79d6
analyze "loadstar_work_6_unfound";
... 14 #bf8b7de0
  join (select replace(replace(replace(case when length("d"."id") = octet_length("d"."id") then lower("d"."id" collate "C") when "d"."id" !~ (cast(E'[^\\x01-\\u017f]' as text) collate "C") then translate("d"."id", 'ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĀĂĄĆĈĊČĎĐĒĔĖĘĚĜĞĠĢĤĦĨĪĬĮİĲĴĶĹ ... #09e09849
... 2 #d8bc7590
  group by 1) n on "n"."_f1" = replace(replace(replace(case when length("o"."_k1") = octet_length("o"."_k1") then lower("o"."_k1" collate "C") when "o"."_k1" !~ (cast(E'[^\\x01-\\u017f]' as text) collate "C") then translate("o"."_k1", 'ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĀĂĄĆĈĊČĎ ... #5e1d15df
    (cast(' ' as text) collate "C"),
    (cast('' as text) collate "C"))
... 3 #f5ee67e6
  from "fact_sale" "s"),
... 5 #346ad91e
  where ((1 = 0) or (("s"."customer_key" = -1) or ("s"."date_key" = -1)));
... 3 #6aa19fb2

-- first build: check fact_sale
... 2 #1dd07153
  where not ("s"."amount" < cast('1000.00' as decimal(8,2)));

-- first build: load fact_basket
... 7 #6d00e2bf
  from (select "q"."order_id" as "_g1", count(*) as "_g2", cast(sum("q"."amount") as decimal(38,2)) as "_g3", max("q"."_batch") as "_batch", count(*) as "_copies"
... 4 #608f500b
analyze "loadstar_work_7_groups";
... 3 #197c10a9
  select "g"."_g1" as "order_id",
    "g"."_g2" as "lines",
    "g"."_g3" as "total",
    "g"."_batch" as "_batch",
... 8 #70b10251

-- first build: check dim_customer
... 14 #58ebea0a
  group by 1) n on "n"."_f1" = replace(replace(replace(case when length("i"."id") = octet_length("i"."id") then lower("i"."id" collate "C") when "i"."id" !~ (cast(E'[^\\x01-\\u017f]' as text) collate "C") then translate("i"."id", 'ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞĀĂĄĆĈĊČĎĐĒĔĖĘ ... #60604845
... 4 #ad454f97

-- first build: check dim_date
... 4 #ada3278e

-- first build: load mart_by_city
create table "mart_by_city" ("customer_city" text collate "C", "revenue" decimal(38,2));
... 3 #5d5cd2c6
  from (select "customer"."city" as "_b1", cast(sum("_fact"."amount") as decimal(38,2)) as "_m1"
... 3 #7972442c

-- new files: load dim_customer
... 5 #cde574b3
analyze "loadstar_work_4_input";
... 46 #509c9772
  where r."table" = (cast('dim_customer' as text) collate "C") and run < 2 and "values" in (select "f"."values"
... 3 #270447fc
  where b.source = (cast('customers' as text) collate "C")))) r
... 4 #4f285e50
analyze "loadstar_work_4_rejected_others";
... 3 #b239a1f2
  where "table" = (cast('dim_customer' as text) collate "C") and run < 2 and "values" in (select "f"."values"
... 3 #270447fc
  where b.source = (cast('customers' as text) collate "C"))) limit 1) counted;
... 5 #250d44b2
  where b.source = (cast('customers' as text) collate "C")));
... 5 #a234b8d5
  select 2,
... 133 #cc651b85

-- new files: load fact_sale
... 5 #f64bc9f3
analyze "loadstar_work_6_input";
... 179 #66b9739f
    cast(2 as bigint) as "_run"
... 6 #460fb29d
analyze "loadstar_work_6_added";
... 65 #30761697

-- new files: check fact_sale
... 3 #aa4c4881

-- new files: load fact_basket
... 5 #0a7ef493
analyze "loadstar_work_7_input";
... 24 #13dda1d3
analyze "loadstar_work_7_added";
... 8 #0041639e

-- new files: check dim_customer

-- new files: check dim_date
... 4 #ada3278e

-- new files: load mart_by_city
... 7 #f36a3c96
