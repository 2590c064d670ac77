-- What each known person paid on a day.
select p.email, y.day, sum(y.amount) as total
from payments y join people p on p.email = y.payer
where y.amount > ${floor}
group by 1, 2
