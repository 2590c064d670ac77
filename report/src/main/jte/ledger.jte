@import dev.loadstar.tools.chart.Labels
@param String title
@param java.util.List<LoadBreakdown> accounts
@if(!accounts.isEmpty())
<article class="card">
  <header><h2>${title}</h2></header>
  @for(LoadBreakdown account : accounts)
  <div class="account" data-account="${account.entity().table()}">
    <div>
      <a href="${account.entity().address()}">${account.entity().table()}</a>
      <p class="muted">${Labels.number(account.read())} read in run ${account.load().run()} · ${Display.seconds(account.load().seconds())}</p>
    </div>
    <div>
      <svg aria-hidden="true">
        @for(int i = 0; i < account.parts().size(); i++)
        <rect class="${account.parts().get(i).kind()}" x="${account.start(i)}" width="${account.width(i)}" height="100%"></rect>
        @endfor
      </svg>
      <ul class="legend">
        @for(LoadBreakdown.Part part : account.parts())
        <li><i class="${part.kind()}"></i><b>${Labels.number(part.rows())}</b> ${part.label()} @if(account.parts().size() > 1)(${Display.share(part.rows(), account.read())})@endif</li>
        @endfor
        @if(account.parts().isEmpty())
        <li>No rows to read</li>
        @endif
      </ul>
    </div>
  </div>
  @endfor
</article>
@endif
