@import dev.loadstar.tools.chart.Labels
@import dev.loadstar.tools.catalog.Entity
@import dev.loadstar.tools.catalog.ColumnFlow.Point
@param Site site
@param Entity entity
!{boolean unbuilt = site.standing().isUnbuilt(entity.table());}
!{String mark = unbuilt ? " in the edited model" : "";}
<header class="heading">
  <p class="trail"><a href="#tables">Tables</a> / ${entity.kind().label}</p>
  <h1 tabindex="-1">${entity.table()}</h1>
  <p>${entity.description().orElse("")}</p>
</header>
<div class="stack">
@template.cautions(cautions = site.standing().cautions(entity))
<dl class="card facts">
  <div><dt>${entity.kind().isStaged() ? "Origin" : "Grain"}</dt><dd class="sentence">${entity.summary()}</dd></div>
  <div><dt>Size</dt><dd>${entity.size()}</dd></div>
  @if(site.standing().builtBy(entity.table()).isPresent())
  <div><dt>As of</dt><dd class="sentence">${Display.run(site.standing().builtBy(entity.table()).get())}</dd></div>
  @endif
  @template.related(title = "Made from", entities = site.named(entity.inputs()))
  @template.related(title = "Used by", entities = site.usersOf(entity))
</dl>
<article class="card">
  <header><h2>Columns</h2></header>
  @if(entity.columns().isEmpty())
  <div class="empty"><strong>Not built yet</strong><p>Its columns are known after the next <code>loadstar build</code>.</p></div>
  @else
  <table class="listing">
    <thead><tr><th>Name</th><th>Type</th><th>Definition${mark}</th><th><span class="unseen">Flow</span></th></tr></thead>
    <tbody>
    @for(Entity.Field column : entity.columns())
      !{Point point = new Point(entity.table(), column.name());}
      <tr id="tables/${point.id()}" tabindex="-1">
        <th scope="row">${column.name()} @for(String tag : column.tags())<span class="badge accent">${tag}</span> @endfor</th>
        <td class="muted type">${column.type()}</td>
        <td>
          @if(column.target().isPresent())
          <a href="#tables/${column.target().get()}">${column.target().get()}</a> <span class="muted">${column.expression().isEmpty() ? "" : "by"}</span>
          @endif
          <code>${column.expression()}</code>
          @if(unbuilt && !column.expression().isEmpty())<span class="badge warn">may differ from what was built</span>@endif
          @for(Entity.Role role : entity.roles())
          @if(role.unknown() > 0 && column.name().equals(role.name() + "_key"))
          <span class="badge warn">${Labels.number(role.unknown())} unknown</span>
          @endif
          @endfor
          <p class="muted">${column.description().orElse("")}</p>
          @template.lineage(flow = site.flow(), column = point, showsUses = entity.kind().isStaged())
        </td>
        <td class="number">@if(site.flow().isLinked(point))<a class="action" href="#flow/${point.id()}" aria-label="Follow ${column.name()}">Follow</a>@endif</td>
      </tr>
    @endfor
    </tbody>
  </table>
  @endif
</article>
@if(entity.select().isPresent())
<article class="card">
  <header><h2>Select${mark}</h2></header>
  <pre>${entity.select().get()}</pre>
</article>
@endif
@template.clauses(title = "Joins and named values" + mark, purpose = "What the columns, the rules and the lookups may use.", clauses = entity.steps())
@template.clauses(title = "Rules" + mark, purpose = "A row that breaks one is left out, and counted.", clauses = entity.rules())
@template.clauses(title = "Checks" + (site.standing().hasUnrunChecks(entity.table()) ? " in the edited model" : ""), purpose = "A build that breaks one publishes nothing, unless it only warns.", clauses = entity.checks(), failing = site.standing().failingIn(entity.table()))
@template.ledger(title = "Last load", breakdowns = site.builds().breakdowns(java.util.List.of(entity)))
@if(site.builds().hasTrend() && entity.rows().isPresent())
<article class="card">
  <header><h2>Rows after each run</h2></header>
  @template.answer(answer = site.builds().sizes(java.util.List.of(entity)))
</article>
@endif
</div>
