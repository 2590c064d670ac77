# Sales with empty hours, days, weeks and months between them, and one with no date.
name: periods
sources:
  sales: {path: sales.csv, columns: {id: integer, at: timestamp, units: integer}}
dimensions:
  date: {calendar: {fiscal_year_starts: 2}}
  time: {clock: hour}
facts:
  sale:
    grain: one row per sale
    from: sales
    key: id
    dimensions: {date: at, time: at}
    columns:
      id:
      kind:
      units:
      sold_at: at
      sold_on: cast(at as date)
      billed: date_trunc('month', at)
      ages: case when id = 1 then timestamp '1900-01-01 00:00:00' else at end
metrics:
  sold: {fact: sale, value: sum(units)}
  mean: {fact: sale, value: avg(units)}
  stock: {fact: sale, value: sum(units), last: date}
  sales: {fact: sale, value: count(*)}
  each: {value: sold / sales}
queries:
  months: {metrics: [sold, mean, stock, each], by: date.year_month, order: date.year_month desc}
  series: {metrics: sold, by: [kind, date.month, date.year], order: sold desc}
  quarters: {metrics: sold, by: [date.fiscal_year, date.fiscal_quarter]}
  weeks: {metrics: sold, by: [date.iso_year, date.iso_week], where: id < 5, chart: line}
  weekdays: {metrics: sold, by: date.weekday}
  hours: {metrics: sold, by: time.hour, where: date.year = 2024, chart: bar}
  day_and_hour: {metrics: sold, by: [date.date, time.hour], where: "date.date = date '2024-01-01'", chart: line}
  own_hours: {metrics: sold, by: sold_at, where: "id in (2, 3)", chart: line}
  own_days: {metrics: sold, by: sold_on, where: id < 4, chart: line}
  own_months: {metrics: sold, by: billed}
  ages: {metrics: sold, by: ages}
  ranking: {metrics: sold, by: date.year_month, order: sold desc}
  best: {metrics: sold, by: date.year_month, order: sold desc, limit: 2, chart: line}
  first: {metrics: sold, by: date.year_month, where: id < 6, limit: 3, chart: line}
  large: {metrics: sold, by: date.year_month, having: sold > 1, chart: line}
  filtered: {metrics: sold, by: date.year_month, where: date.month <> 2, chart: line}
  winter: {metrics: sold, by: date.month, where: "date.date between date '2023-11-01' and date '2024-02-29'", chart: line}
  written:
    sql: |
      select d.year_month, round(sum(s.units), 2) as sold, max(s.units) as most
      from fact_sale s join dim_date d on d.date_key = s.date_key
      where d.year >= 2023 group by 1 order by 1 desc
    chart: line
  written_filter:
    sql: |
      select d.year_month, count(*) as sales from fact_sale s join dim_date d on d.date_key = s.date_key
      where d.month <> 2 group by 1
    chart: line
  written_ranking:
    sql: select d.year_month, sum(s.units) as sold from fact_sale s join dim_date d using (date_key) group by 1 order by 2 desc
  selected:
    select: |
      with months as (
        select d.year_month as period, sum(s.units) as sold, max(s.units) as most
        from fact_sale s join dim_date d using (date_key) where d.year >= 2023 group by 1)
      select sold, period, most from months order by period desc
    chart: line
  selected_filter:
    select: select date_year_month, count(*) as sales from sale_flat where date_month <> 2 group by 1
    chart: line
  selected_having:
    select: select billed, sum(units) as sold from fact_sale group by 1 having sum(units) > 1
    chart: line
  selected_ranking:
    select: select date_year_month, sum(units) as sold from sale_flat group by 1 order by sum(units) desc
  selected_numbers:
    select: select units, count(*) as sales from fact_sale where units < 4 group by 1
