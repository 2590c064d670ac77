@import dev.loadstar.tools.chart.Labels
@param Site site
<header class="heading split">
  <div>
    <h1 tabindex="-1">Dashboard</h1>
    <p>${site.model().description().orElse((site.isOverview() ? "An overview of " : "The saved queries of ") + site.name() + ".")}</p>
  </div>
  <a class="status" href="#builds">
    @if(site.builds().last().isPresent() && !site.builds().last().get().succeeded())
    <span class="badge ${site.tone(site.builds().last().get())}">Last build: ${site.builds().last().get().status()}</span>
    @endif
    ${site.builds().lastGood().map(run -> "Built " + Display.moment(run.started())).orElse("")}${site.standing().oldest().map(run -> "; some tables " + Display.moment(run.started())).orElse("")}
  </a>
</header>
@for(boolean numbers : new boolean[] {true, false})
<div class="cards">
  @for(Card card : site.cards(numbers))
  <article class="card" id="dashboard/${card.name()}" data-query="${card.name()}" tabindex="-1">
    <header>
      <div>
        <h2>${Labels.label(card.name())}</h2>
        <p>${card.query().description().orElse("")}</p>
        @template.badges(badges = site.badges(card))
      </div>
      @if(site.live() && !site.isOverview() && card.query().question().isPresent())
      <a class="action" href="#explore?query=${card.name()}" aria-label="Explore ${Labels.label(card.name())}">Explore</a>
      @endif
    </header>
    @if(card.failure().isPresent())
    <div class="error"><strong>This query could not be answered.</strong><br>${card.failure().get().shown()}</div>
    @else
    @template.answer(answer = card.answer())
    @endif
  </article>
  @endfor
</div>
@endfor
@if(site.isOverview())
<div class="card empty">
  <h2>No saved queries yet</h2>
  <p>Each entry of <code>queries</code> in loadstar.yaml becomes a card here. For example:</p>
<pre>metrics:
  total: {fact: ${site.model().firstFact().orElse("sale")}, value: count(*)}
queries:
  headline: {metrics: [total]}</pre>
</div>
@endif
