@import dev.loadstar.tools.catalog.Entity
@param Assets assets
@param Site site
<!doctype html>
<html lang="en">
@template.head(assets = assets, title = site.name())
<body>
<button class="button skip" id="skip" type="button">Skip to the content</button>
<header class="side">
  <a class="brand" href="#dashboard">
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z"></path></svg>
    <span><strong>${site.name()}</strong><small>loadstar · ${site.backend()}</small></span>
  </a>
  <nav aria-label="Pages">
    @template.link(page = "dashboard", label = "Dashboard", icon = "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z")
    @if(site.live())
    @template.link(page = "explore", label = "Explore", icon = "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l4.5 4.5")
    @endif
    @template.link(page = "metrics", label = "Metrics", icon = "M18 7V5H6l7 7-7 7h12v-2")
    @template.link(page = "stars", label = "Stars", icon = "M9 9h6v6H9zM9 9L6 6M15 9l3-3M9 15l-3 3M15 15l3 3M3 3h3v3H3zM18 3h3v3h-3zM3 18h3v3H3zM18 18h3v3h-3z")
    @template.link(page = "flow", label = "Flow", icon = "M3 6h3c5 0 3 6 8 6M3 18h3c5 0 3-6 8-6h7M18 9l3 3-3 3")
    @template.link(page = "tables", label = "Tables", icon = "M4 5h16v14H4zM4 10h16M10 10v9")
    @template.link(page = "builds", label = "Builds", icon = "M3.5 12a8.5 8.5 0 1 0 17 0 8.5 8.5 0 1 0-17 0M12 7v5l3 2")
  </nav>
  <button class="button quiet" id="theme" type="button" aria-label="Dark mode">
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z"></path></svg><span>Dark mode</span>
  </button>
</header>
<main>
  <noscript><p class="error">These pages need JavaScript. If this is a preview, save the file and open it in a browser.</p></noscript>
  <aside id="standing" aria-label="Cautions">
    @template.cautions(cautions = site.standing().cautions())
  </aside>
  <section data-page="dashboard" hidden>
    @template.dashboard(site = site)
  </section>
  @if(site.live())
  <section data-page="explore" hidden>
    @template.explorer(site = site)
  </section>
  @endif
  <section data-page="metrics" hidden>
    @template.metrics(site = site)
  </section>
  <section data-page="stars" hidden>
    @template.stars(site = site)
  </section>
  <section data-page="flow" hidden>
    @template.flow(site = site)
  </section>
  <section data-page="tables" hidden>
    @template.tables(site = site)
  </section>
  @for(Entity entity : site.entities())
  <section data-page="tables/${entity.table()}" hidden>
    @template.table(site = site, entity = entity)
  </section>
  @endfor
  <section data-page="builds" hidden>
    @template.builds(site = site, builds = site.builds())
  </section>
</main>
@for(String script : assets.scripts().subList(1, assets.scripts().size()))
<script>$unsafe{script}</script>
@endfor
</body>
</html>
