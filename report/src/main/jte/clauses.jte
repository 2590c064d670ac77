@import dev.loadstar.tools.catalog.Entity
@param String title
@param String purpose
@param java.util.List<Entity.Clause> clauses
@param java.util.List<String> failing = java.util.List.of()
@if(!clauses.isEmpty())
<article class="card">
  <header><div><h2>${title}</h2><p>${purpose}</p></div></header>
  <table class="listing clauses">
    <tbody>
    @for(Entity.Clause clause : clauses)
      <tr>
        <th scope="row">${clause.name()} @if(clause.tag().isPresent())<span class="badge">${clause.tag().get()}</span>@endif @if(failing.contains(clause.name()))<span class="badge warn">fails</span>@endif</th>
        <td>${clause.words()} <code>${clause.code()}</code><p class="muted">${clause.description().orElse("")}</p></td>
      </tr>
    @endfor
    </tbody>
  </table>
</article>
@endif
