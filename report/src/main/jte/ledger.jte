@import dev.loadstar.tools.chart.Labels
@param String title
@param java.util.List<LoadBreakdown> breakdowns
@if(!breakdowns.isEmpty())
<article class="card">
  <header><h2>${title}</h2></header>
  @for(LoadBreakdown breakdown : breakdowns)
  <div class="account" data-account="${breakdown.entity().table()}">
    <div>
      <a href="${breakdown.entity().address()}">${breakdown.entity().table()}</a>
      <p class="muted">${Labels.number(breakdown.read())} read in run ${breakdown.load().run()} · ${Display.seconds(breakdown.load().seconds())}</p>
    </div>
    <div>
      <svg aria-hidden="true">
        @for(int i = 0; i < breakdown.parts().size(); i++)
        <rect class="${breakdown.parts().get(i).kind()}" x="${breakdown.start(i)}" width="${breakdown.width(i)}" height="100%"></rect>
        @endfor
      </svg>
      <ul class="legend">
        @for(LoadBreakdown.Part part : breakdown.parts())
        <li><i class="${part.kind()}"></i><b>${Labels.number(part.rows())}</b> ${part.label()} @if(breakdown.parts().size() > 1)(${Display.share(part.rows(), breakdown.read())})@endif</li>
        @endfor
        @if(breakdown.parts().isEmpty())
        <li>No rows to read</li>
        @endif
      </ul>
    </div>
  </div>
  @endfor
</article>
@endif
