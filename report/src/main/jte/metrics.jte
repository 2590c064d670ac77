@param Site site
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
    @for(var metric : site.model().metrics())
      <tr>
        <th scope="row">${metric.name()}</th>
        <td>
          @if(metric.table().isPresent())
          <a href="#tables/${metric.table().get()}">${metric.table().get()}</a>
          @else
          <span class="muted">other metrics</span>
          @endif
        </td>
        <td>
          @for(var phrase : metric.definition())
            @if(!phrase.words().isEmpty())<span class="muted">${phrase.words()}</span> @endif<code>${phrase.code()}</code>
          @endfor
        </td>
        <td class="muted">${metric.description().orElse("")}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
@endif
