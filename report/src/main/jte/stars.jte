@import dev.loadstar.tools.chart.Labels
@import dev.loadstar.tools.catalog.Entity
@param Site site
!{java.util.List<Entity> facts = site.of(Entity.Kind.FACT);}
!{java.util.List<Entity> dimensions = site.of(Entity.Kind.DIMENSION);}
<header class="heading">
  <h1 tabindex="-1">Stars</h1>
  <p>Each fact, and the dimensions that it can be grouped and filtered by.</p>
</header>
<div class="stack">
@if(facts.isEmpty())
<div class="card empty">
  <h2>No facts yet</h2>
  <p>Each entry of <code>facts</code> in loadstar.yaml is the centre of a star.</p>
</div>
@elseif(!dimensions.isEmpty())
<article class="card">
  <header><div><h2>Bus matrix</h2><p>Facts that share a dimension can be set side by side along it. A number counts roles.</p></div></header>
  <div class="scroll">
    <table class="matrix ${dimensions.size() > 10 ? "dense" : ""}">
      <thead>
        <tr>
          <th><span class="unseen">Fact</span></th>
          @for(Entity dimension : dimensions)
          <th scope="col"><a href="${dimension.address()}" title="${dimension.table()}">${dimension.name()}</a></th>
          @endfor
        </tr>
      </thead>
      <tbody>
      @for(Entity fact : facts)
        <tr>
          <th scope="row"><a href="${fact.address()}">${fact.name()}</a></th>
          @for(Entity dimension : dimensions)
          !{java.util.List<String> roles = fact.rolesOf(dimension.table());}
          <td>
            @if(!roles.isEmpty())
            <span class="mark" role="img" title="${String.join(", ", roles)}" aria-label="as ${String.join(", ", roles)}">${roles.size() > 1 ? String.valueOf(roles.size()) : "✓"}</span>
            @endif
          </td>
          @endfor
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
</article>
@endif
@for(Entity fact : java.util.stream.Stream.concat(facts.stream(), site.of(Entity.Kind.BRIDGE).stream()).toList())
<article class="card">
  <header><div><h2>${Labels.label(fact.name())}</h2><p class="sentence">${fact.summary()}</p>@template.badges(badges = site.badges(fact))</div></header>
  @template.diagram(diagram = Diagram.star(fact, site), kind = "star")
</article>
@endfor
</div>
