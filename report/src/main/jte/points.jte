@import dev.loadstar.tools.catalog.ColumnFlow.Point
@param String title
@param java.util.List<Point> points
@if(!points.isEmpty())
<dt>${title}</dt>
<dd class="links">@for(Point point : points)<a href="${point.address()}">${point.label()}</a> @endfor</dd>
@endif
