# The model whose plans are kept as snapshots.
name: shop
sources:
  customers: {path: customers/*.csv, incremental: files, columns: {changed: date}}
  orders: {path: orders.csv, columns: {id: integer, placed: date}}
  lines: {path: lines/*.csv, incremental: files, columns: {id: integer, order_id: integer, amount: "decimal(8,2)"}}
dimensions:
  customer: {from: customers, key: id, columns: [id, city], latest: changed, history: [city]}
  date: {calendar: {}}
facts:
  sale:
    grain: one row per order line
    from: lines
    key: id
    join: {orders: order_id = orders.id}
    at: orders.placed
    rules: {paid: amount > 0}
    dimensions:
      customer: {by: orders.customer, missing: infer}
      date: orders.placed
    columns: [id, amount]
    checks: {sane: amount < 1000}
  basket:
    grain: one row per order
    from: lines
    columns: {order_id: order_id, lines: count(*), total: sum(amount)}
metrics:
  revenue: {fact: sale, value: sum(amount)}
queries:
  by_city: {metrics: [revenue], by: [customer.city], materialize: true}
