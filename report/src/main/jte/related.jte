@import dev.loadstar.tools.catalog.Entity
@param String title
@param java.util.List<Entity> entities
@if(!entities.isEmpty())
<div>
  <dt>${title}</dt>
  <dd class="links">
    @for(Entity entity : entities)
    <a href="${entity.address()}">${entity.table()}</a>
    @endfor
  </dd>
</div>
@endif
