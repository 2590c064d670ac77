@import dev.loadstar.tools.catalog.Entity
@param Site site
<header class="heading split">
  <div>
    <h1 tabindex="-1">Tables</h1>
    <p>What is in the warehouse, and how it is made.</p>
  </div>
  <input id="find" type="search" placeholder="Find a table or a column" aria-label="Find a table or a column">
</header>
<div class="stack">
@for(Entity.Kind kind : Entity.Kind.values())
@if(!site.of(kind).isEmpty())
<article class="card" data-found>
  <header><h2>${kind.label}s</h2></header>
  <table class="listing index">
    <tbody>
    @for(Entity entity : site.of(kind))
      <tr data-words="${entity.table()} ${String.join(" ", entity.columns().stream().map(Entity.Field::name).toList())}">
        <th scope="row"><a href="${entity.address()}">${entity.table()}</a> @template.badges(badges = site.badges(entity))</th>
        <td class="muted sentence">${entity.description().orElse(entity.summary())}</td>
        <td class="number">${entity.size()}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</article>
@endif
@endfor
<div class="card empty" id="unfound" role="status" hidden><h2>Nothing has that name</h2><p>Try a part of it.</p></div>
</div>
