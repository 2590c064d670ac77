@import dev.loadstar.tools.catalog.ColumnFlow.Point
@param Site site
!{Diagram diagram = Diagram.flow(site);}
!{java.util.Map<String, java.util.List<Point>> linked = site.flow().linked();}
<header class="heading split">
  <div>
    <h1 tabindex="-1">Flow</h1>
    <p>From the sources to the answers. Point at a box, or tab to it, to see what feeds it and what it feeds.</p>
  </div>
  <select id="follow" aria-label="Follow a column">
    <option value="">Follow a column…</option>
    @for(Diagram.Lane lane : diagram.lanes())
    @for(Diagram.Box box : lane.boxes())
    @if(linked.containsKey(box.id()))
    <optgroup label="${box.name()}">
      @for(Point column : linked.get(box.id()))
      <option value="${column.id()}" data-table="${box.id()}" data-column="${column.column()}" data-from="${String.join(" ", site.flow().inputs(column).stream().map(Point::id).toList())}">${column.label()}</option>
      @endfor
    </optgroup>
    @endif
    @endfor
    @endfor
  </select>
</header>
<div class="card">
  @template.diagram(diagram = diagram, kind = "flow")
</div>
