@param Site site
!{Clauses clauses = new Clauses(site.model().wording());}
<header class="heading">
  <h1 tabindex="-1">Metrics</h1>
  <p>Each is defined once, and means the same in every query.</p>
</header>
@if(site.model().metrics().isEmpty())
<div class="card empty">
  <h2>No metrics yet</h2>
  <p>Name an aggregate of a fact under <code>metrics</code> in loadstar.yaml, and it is listed here.</p>
</div>
@else
<div class="card">
  <table class="listing">
    <thead><tr><th>Metric</th><th>Of</th><th>Definition</th><th>Description</th></tr></thead>
    <tbody>
    @for(dev.loadstar.internal.model.MetricModel metric : site.model().metrics())
      <tr>
        <th scope="row">${metric.name().text()}</th>
        <td>
          @if(metric.fact().isPresent())
          <a href="#tables/fact_${metric.fact().get().text()}">fact_${metric.fact().get().text()}</a>
          @else
          <span class="muted">other metrics</span>
          @endif
        </td>
        <td>
          <code>${clauses.code(metric.value())}</code>
          @if(metric.where().isPresent())
          <span class="muted">where</span> <code>${clauses.code(metric.where())}</code>
          @endif
          @if(metric.last().isPresent())
          <span class="muted">on the last date of</span> <code>${clauses.code(metric.last())}</code>
          @endif
          @for(var column : metric.per())
          <span class="muted">per</span> <code>${clauses.code(column)}</code>
          @endfor
          @if(metric.each().isPresent())
          <span class="muted">once for each</span> <code>${clauses.code(metric.each())}</code>
          @endif
        </td>
        <td class="muted">${metric.description().orElse("")}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
@endif
