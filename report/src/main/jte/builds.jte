@import dev.loadstar.tools.chart.Labels
@import dev.loadstar.tools.catalog.Entity
@import dev.loadstar.state.RunHistory.Run
@import dev.loadstar.internal.base.text.Counts
@param Site site
@param Builds builds
<header class="heading">
  <h1 tabindex="-1">Builds</h1>
  <p>Every row that was read is accounted for. Each table shows the last run that loaded it.</p>
</header>
@if(builds.last().isEmpty())
<div class="card empty"><h2>No runs yet</h2><p>Each <code>loadstar build</code> is recorded here.</p></div>
@else
!{Run last = builds.last().get();}
<div class="stack">
<div class="card">
  <dl class="facts">
    <div><dt>Last build</dt><dd>Run ${last.number()} <span class="badge ${site.tone(last)}">${builds.outcome(last)}</span></dd></div>
    <div><dt>Started</dt><dd>${Display.moment(last.started())}</dd></div>
    <div><dt>Took</dt><dd>${last.seconds().map(Display::seconds).orElse("–")}</dd></div>
    <div><dt>${site.of(Entity.Kind.TRANSFORM).isEmpty() ? "Read from the sources" : "Read by sources and transforms"}</dt><dd>${Counts.of(last.read(), "row")}</dd></div>
  </dl>
  @if(!last.succeeded())
  <p class="remark">It has published nothing${builds.lastGood().map(run -> ", so the star is as run " + run.number() + " left it").orElse("")}.
    @if(last.status().equals("failed"))Its error is in <code>loadstar_runs</code>, and not here, since it may quote rows.@endif</p>
  @elseif(builds.history().wasSelective(last))
  <p class="remark">It built the tables of a <code>--select</code>, and left the others as they were.</p>
  @elseif(builds.loadedNothing(last))
  <p class="remark">It found nothing new to load.</p>
  @endif
  @if(!builds.failing(last).isEmpty())
  <p class="remark">Failing, though they only warn: ${String.join(", ", builds.failing(last))}. <code>loadstar build</code> prints what breaks them.</p>
  @elseif(builds.predatesStatuses(last) && site.hasChecksThatWarn())
  <p class="remark">An earlier release ran it, and did not record whether the checks that only warn held. The next build does.</p>
  @endif
</div>
@if(builds.hasTrend())
<div class="cards">
  @if(!site.of(Entity.Kind.FACT).isEmpty())
  <article class="card">
    <header><div><h2>Rows in the facts</h2><p>By the number of the run, for those that succeeded.</p></div></header>
    @template.answer(answer = builds.sizes(site.of(Entity.Kind.FACT)))
  </article>
  @endif
  <article class="card">
    <header><div><h2>Duration</h2><p>By the number of the run, for those that ended.</p></div></header>
    @template.answer(answer = builds.durations())
  </article>
</div>
@endif
@for(Entity.Kind kind : Entity.Kind.values())
@template.ledger(title = kind.label + "s", breakdowns = builds.breakdowns(site.of(kind)))
@endfor
<article class="card">
  <header><div><h2>Latest runs</h2><p>${builds.hasTrend() ? "" : "Row counts and durations are charted once two builds have succeeded."}</p></div></header>
  <div class="scroll rows">
    <table class="runs">
      <thead><tr><th>Run</th><th>Outcome</th><th>Started</th><th class="number">Rows read</th><th class="number">Took</th></tr></thead>
      <tbody>
      @for(Run run : builds.newestFirst())
        <tr>
          <th scope="row">${run.number()}</th>
          <td><span class="badge ${site.tone(run)}">${builds.outcome(run)}</span> <span class="muted">${String.join(", ", builds.failing(run))}</span></td>
          <td>${Display.moment(run.started())}</td>
          <td class="number">${Labels.number(run.read())}</td>
          <td class="number">${run.seconds().map(Display::seconds).orElse("–")}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
</article>
</div>
@endif
