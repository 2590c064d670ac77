@import dev.loadstar.tools.catalog.ColumnFlow
@param ColumnFlow flow
@param ColumnFlow.Point column
@param boolean showsUses
<dl class="lineage">
  @template.points(title = "From", points = flow.origins(column))
  @template.points(title = "Through", points = flow.through(column))
  @if(showsUses)
  @template.points(title = "Feeds", points = flow.feeds(column))
  @if(!flow.readers(column).isEmpty())
  <dt>Shapes the rows of</dt>
  <dd class="links">@for(String table : flow.readers(column))<a href="${ColumnFlow.addressOf(table)}">${ColumnFlow.labelOf(table)}</a> @endfor</dd>
  @endif
  @endif
</dl>
